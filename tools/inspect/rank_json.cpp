#include "inspect/rank_json.h"

#include <nlohmann/json.hpp>

namespace reqsan::tools {
namespace {

using Json = nlohmann::ordered_json;

template <typename T> Json or_null(const T &value) { return value == T{} ? Json() : Json(value); }

template <typename T> Json or_null(const std::optional<T> &value) {
  return value ? Json(*value) : Json();
}

template <typename T> void read(const Json &json, T &value) {
  if (!json.is_null()) json.get_to(value);
}

template <typename T> void read(const Json &json, std::optional<T> &value) {
  if (!json.is_null()) value = json.get<T>();
}

Json json_of(const Thread &thread) {
  Json json{{"id", thread.id}, {"call", or_null(thread.call)}};
  for (const SourceFrame &frame : thread.stack)
    json["stack"].push_back({{"function", or_null(frame.function)},
                             {"file", or_null(frame.file)},
                             {"line", or_null(frame.line)},
                             {"module", or_null(frame.module)},
                             {"offset", frame.offset}});
  return json;
}

Thread thread_from(const Json &json) {
  Thread thread;
  read(json.at("id"), thread.id);
  read(json.at("call"), thread.call);
  for (const Json &each : json.value("stack", Json::array())) {
    SourceFrame &frame = thread.stack.emplace_back();
    read(each.at("function"), frame.function);
    read(each.at("file"), frame.file);
    read(each.at("line"), frame.line);
    read(each.at("module"), frame.module);
    read(each.at("offset"), frame.offset);
  }
  return thread;
}

} // namespace

std::string as_json(const Ranks &ranks) {
  Json all = Json::array();
  for (const Rank &rank : ranks) {
    Json threads = Json::array();
    for (const Thread &thread : rank.threads) threads.push_back(json_of(thread));
    all.push_back({{"job", rank.job},
                   {"program", rank.program},
                   {"rank", or_null(rank.rank)},
                   {"ranks", or_null(rank.rank_count)},
                   {"host", rank.host},
                   {"pid", rank.pid},
                   {"call", or_null(rank.call())},
                   {"pending", or_null(rank.pending)},
                   {"threads", std::move(threads)},
                   {"problem", or_null(rank.problem)}});
  }
  return all.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

Ranks ranks_from_json(const std::string &text) {
  Ranks ranks;
  for (const Json &json : Json::parse(text)) {
    Rank &rank = ranks.emplace_back();
    read(json.at("job"), rank.job);
    read(json.at("program"), rank.program);
    read(json.at("rank"), rank.rank);
    read(json.at("ranks"), rank.rank_count);
    read(json.at("host"), rank.host);
    read(json.at("pid"), rank.pid);
    read(json.at("pending"), rank.pending);
    read(json.at("problem"), rank.problem);
    for (const Json &thread : json.at("threads")) rank.threads.push_back(thread_from(thread));
  }
  return ranks;
}

} // namespace reqsan::tools
