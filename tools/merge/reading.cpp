#include "merge/reading.h"

#include <algorithm>
#include <deque>
#include <fstream>
#include <future>
#include <system_error>
#include <utility>

namespace reqsan::merge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBatchBytes = 256 << 10;
constexpr unsigned kMostThreads = 8;

std::vector<std::string> files_in(const std::vector<std::string> &places) {
  std::vector<std::string> files;
  for (const std::string &place : places) {
    const fs::path path = fs::weakly_canonical(place);
    if (!fs::is_directory(path)) {
      files.push_back(fs::is_regular_file(path) ? path.string() : place); // else a pipe
      continue;
    }
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(path))
      if (entry.path().native().ends_with(".jsonl") && entry.is_regular_file())
        files.push_back(entry.path());
  }
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  return files;
}

std::runtime_error mistake_at(const std::string &file, std::size_t line, const std::string &cause) {
  return std::runtime_error(file + ':' + std::to_string(line) + ": " + cause);
}

/// A line, or with the number 0 the end of a file.
struct Item {
  const std::string *file;
  std::size_t number = 0;
  std::string line{};
  bool lacks_line_feed = false;
  std::optional<Record> record{}; // none for a line that was cut short
};

using Batch = std::vector<Item>;

Batch parse(Batch batch) {
  for (Item &item : batch) {
    try {
      if (item.number != 0) item.record = parse_record(std::move(item.line));
    } catch (const BrokenLine &error) {
      if (!item.lacks_line_feed) throw mistake_at(*item.file, item.number, error.what());
    } catch (const std::runtime_error &error) {
      throw mistake_at(*item.file, item.number, error.what());
    }
  }
  return batch;
}

/// Parsing is most of the work, so other threads do that. Merging keeps the order of the files.
class Pipeline {
public:
  explicit Pipeline(Merger &merger) : merger_(merger) {}

  void add(Item item) {
    bytes_ += item.line.size() + sizeof item;
    batch_.push_back(std::move(item));
    if (bytes_ >= kBatchBytes) flush(std::min(std::thread::hardware_concurrency(), kMostThreads));
  }

  void flush(std::size_t most_left) {
    parsing_.push_back(std::async(std::launch::async, parse, std::exchange(batch_, {})));
    bytes_ = 0;
    for (; parsing_.size() > most_left; parsing_.pop_front())
      for (Item &item : parsing_.front().get()) merge(item);
  }

private:
  void merge(Item &item) {
    if (item.number == 0)
      merger_.end_file(*item.file);
    else if (item.record)
      merger_.add(std::move(*item.record));
    else
      merger_.note_cut_line();
  }

  Merger &merger_;
  Batch batch_;
  std::size_t bytes_ = 0;
  std::deque<std::future<Batch>> parsing_;
};

void read_lines(const std::string &file, char *buffer, Pipeline &pipeline) {
  std::ifstream stream(file, std::ios::binary);
  for (std::size_t number = 1; !stream.eof(); ++number) {
    if (stream.is_open()) stream.getline(buffer, kLongestLine + 1);
    if (!stream.is_open() || stream.bad())
      throw std::system_error(errno, std::generic_category(), "cannot read " + file);
    if (stream.fail() && !stream.eof())
      throw mistake_at(file, number,
                       "a line may have at most " + std::to_string(kLongestLine) + " bytes");
    const std::string_view line(buffer, stream.gcount() - (stream.eof() ? 0 : 1));
    if (line.find_first_not_of(" \t\r") != std::string_view::npos)
      pipeline.add({&file, number, std::string(line), stream.eof()});
  }
  pipeline.add({&file});
}

} // namespace

void read_reports(const std::vector<std::string> &places, Merger &merger) {
  std::vector<std::string> present;
  for (const std::string &place : places) {
    if (fs::exists(place))
      present.push_back(place);
    else
      merger.note_absent_folder(place);
  }
  const std::vector<std::string> files = files_in(present);
  const auto buffer = std::make_unique_for_overwrite<char[]>(kLongestLine + 1);
  Pipeline pipeline(merger);
  for (const std::string &file : files) read_lines(file, buffer.get(), pipeline);
  pipeline.flush(0);
}

} // namespace reqsan::merge
