// A program with no MPI names its operation with a string that is gone by the time of the report.
// expect: request-outlives-heap
// ranks: 1
// says: Pending: upload of part 17 of the archive(
#include <reqsan/reqsan.h>

#include <string>
#include <vector>

int main() {
  std::vector<char> part(100);
  const std::string what = "upload of part " + std::to_string(17) + " of the archive";
  // @origin
  reqsan_post(&part, part.data(), part.size(), REQSAN_READS, std::string(what).c_str());
  part.resize(1000);
  reqsan_complete(&part);
}
