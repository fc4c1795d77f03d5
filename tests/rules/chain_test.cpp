#include <gmock/gmock.h>

#include "support/answers.h"

namespace oddsmith {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string chain(std::string_view more) {
  return fmt::format("[model]\nkind = 'chain'\ntransitions = 'moves.csv'\n{}", more);
}

FileContents moves(const std::string& text) { return {{"moves.csv", text}}; }

TEST(Chain, GamblersRuinMatchesItsClosedForms) {
  const Answers game(chain(R"(start = 1
    end = { broke = [0], rich = 4 }
    [sweep]
    start = [1, 2, 3]
    q = [0.5, 0.25]
    [analysis]
    metrics = ["mean", "end_rich"])"),
                     moves("from,to,p\n1,2,q\n1,0,rest\n2,3,q\n2,1,1-q\n3,4,q\n3,2,rest\n"
                           "0,0,1\n4,3,1\n"));
  for (int start = 1; start <= 3; ++start) {
    EXPECT_NEAR(game("mean", 2 * start - 2), start * (4 - start), 1e-13);
    EXPECT_NEAR(game("end_rich", 2 * start - 1), (std::pow(3, start) - 1) / 80, 1e-14);
  }
}

TEST(Chain, FurtherColumnsAreCountersUnlessTheyAreRemarks) {
  const Answers game(chain("start = 'shop'\nend = { home = ['bed'] }\n"
                           "[analysis]\nmetrics = ['mean', 'mean_gold']"),
                     moves("From,To,P,gold,Turns,remark\nshop,shop,75%,10,,one more look\n"
                           "shop,bed,25%,,5,enough\n"));
  EXPECT_NEAR(game("mean"), 3 + 5, 1e-13);
  EXPECT_NEAR(game("mean_gold"), 30, 1e-13);
}

TEST(Chain, RowsMayBeWrittenInTheConfig) {
  const Answers game(R"([model]
    kind = "chain"
    start = "sun"
    transitions = [
      { from = "sun", to = "sun", p = 0.9 }, { from = "sun", to = "rain", p = 0.1 },
      { from = "rain", to = "sun", p = 0.5 }, { from = "rain", to = "rain", p = 0.5 },
    ])");
  EXPECT_NEAR(game.at("share_state", 0), 5.0 / 6, 1e-14);
}

TEST(Chain, NamesThatReadAsOneNumberStayApart) {
  const Answers game(chain("start = '1.1'\nend = { done = '2.1' }"),
                     moves("from,to,p\n1.1,1.10,1\n1.10,2.1,1\n"));
  EXPECT_EQ(game("mean"), 2);
}

TEST(Chain, MistakesNameTheirRow) {
  const std::string config = chain("start = 'a'\nend = { done = ['z'] }");
  EXPECT_THAT(
      refusal(config, moves("from,to,p\na,b,1\nb,a,0.5\nb,z,0.4\n")),
      AllOf(HasSubstr("moves.csv:3:"), HasSubstr("add up to 0.9"), HasSubstr("in the state `b`")));
  EXPECT_THAT(refusal(config, moves("from,to,p\na,z,0.5\na,b,0.5\n")),
              AllOf(HasSubstr("moves.csv:3:"), HasSubstr("no row leaves the state `b`")));
  EXPECT_THAT(refusal(config, moves("from,to,p\na,z,rest\na,a,rest\n")),
              AllOf(HasSubstr("moves.csv:3:"), HasSubstr("`rest` already")));
  EXPECT_THAT(refusal(config, moves("from,to,p,gold\na,z,0.5,1\na,a,0.5,lots\n")),
              AllOf(HasSubstr("moves.csv:3:"), HasSubstr("unknown name `lots`")));
  EXPECT_THAT(refusal(config, moves("from,to,p\nb,z,1\n")),
              AllOf(StartsWith("test.toml:4:"), HasSubstr("has the state `a`")));
  EXPECT_THAT(refusal(config, moves("from,to,p\na,a,1\n")),
              AllOf(StartsWith("test.toml:5:"), HasSubstr("has the state `z`")));
}

}  // namespace
}  // namespace oddsmith
