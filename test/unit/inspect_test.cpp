#include "inspect/listings.h"
#include "inspect/rank_json.h"
#include "inspect/relay.h"

#include <algorithm>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

namespace reqsan::test {
namespace {

using namespace tools;

Rank rank_in(const char *function, int number, const char *host) {
  return {.job = "7.0",
          .program = "app",
          .rank = number,
          .rank_count = 5,
          .host = host,
          .pid = 100,
          .pending = 0,
          .threads = {{100, "", {{function, "/src/app.c", 9, "/bin/app", 64}}}}};
}

TEST(Listings, StacksMergeAcrossHostsButNotJobs) {
  Ranks ranks{rank_in("solve", 0, "a"), rank_in("\033[2J", 1, "b"), rank_in("solve", 2, "c"),
              rank_in("", 3, "d"), rank_in("solve", 0, "a")};
  ranks[0].threads.push_back({101, "", {{"work"}}});
  ranks[0].threads.push_back({102, "", {{"work"}}});
  ranks[3].threads.clear();
  ranks[3].problem = "gdb (pid 5) is attached";
  ranks[4].job = "8.0";
  EXPECT_EQ(as_merged_stacks(ranks_from_json(as_json(ranks))), R"(Job 7.0 (app), 4 of 5 ranks

[0,2]
    #0 solve /src/app.c:9

[1] (pid 100 on b)
    #0 \x1b[2J /src/app.c:9

[3] (pid 100 on d)
    No stack: gdb (pid 5) is attached.

[0] 2 other threads (pid 100 on a)
    #0 work

Job 8.0 (app), 1 of 5 ranks

[0] (pid 100 on a)
    #0 solve /src/app.c:9
)");
}

TEST(Relay, TextsSurviveMixingAndLabels) {
  std::mt19937 random(1);
  Words texts;
  Words lines{"a warning\n"};
  for (const std::size_t size : {0, 1, 439, 440, 441, 880, 5000}) {
    std::string &text = texts.emplace_back(size, ' ');
    for (char &letter : text) letter = " <>@x"[random() % 5];
    for (const std::string &line : parcels_of(text, size)) lines.push_back("[1,0]<stderr>:" + line);
  }
  std::ranges::shuffle(lines, random);
  const Delivery delivery =
      unpack_parcels(std::accumulate(lines.begin(), lines.end(), std::string()));
  EXPECT_EQ(delivery.texts, texts);
  EXPECT_EQ(delivery.damaged, 0U);
  EXPECT_EQ(delivery.other_lines, Words{"a warning"});
}

TEST(Relay, ALostPartIsNoticed) {
  const Words lines = parcels_of(std::string(1000, '>'), 1);
  for (const std::string &output :
       {lines[0] + lines[2], lines[0].substr(0, 100) + '\n' + lines[1] + lines[2]}) {
    const Delivery delivery = unpack_parcels(output);
    EXPECT_EQ(delivery.texts, Words{});
    EXPECT_EQ(delivery.damaged, 1U);
  }
}

} // namespace
} // namespace reqsan::test
