#include <gmock/gmock.h>

#include <map>
#include <random>

#include "graph/reach.h"
#include "support/answers.h"

namespace oddsmith {
namespace {

TEST(StateTable, AgreesWithAMapAsItsVariablesGrow) {
  std::mt19937_64 random(1);
  StateTable table(4);
  std::map<std::vector<std::int64_t>, std::size_t> numbers;
  for (int i = 0; i < 4000; ++i) {
    const auto wide = [&] { return static_cast<std::int64_t>(random()) >> (63 - i / 64); };
    const std::vector<std::int64_t> state{wide(), 7, -(i % 5), wide()};
    ASSERT_EQ(index(table.insert(state)), numbers.emplace(state, numbers.size()).first->second);
  }
  for (const auto& [state, number] : numbers) {
    ASSERT_EQ(table.at(state_id(number)), state);
    ASSERT_EQ(table.find(state), state_id(number));
  }
  EXPECT_FALSE(table.find(std::vector<std::int64_t>{0, 8, 0, 0}));
}

TEST(Components, AreTheStatesThatReachEachOther) {
  constexpr std::size_t kStates = 30;
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 20; ++trial) {
    StateGraph graph{.endings = std::vector(kStates, kNotEnded), .first_edge = {0}};
    for (std::size_t s = 0; s < kStates; ++s) {
      for (std::size_t e = 0; e <= s % 2; ++e)
        graph.edges.push_back({state_id(random() % kStates), {}});
      graph.first_edge.push_back(static_cast<std::uint32_t>(graph.edges.size()));
    }
    const Components components = find_components(graph, StateMask(kStates, 1));
    std::vector<StateMask> reaches;
    for (std::size_t s = 0; s < kStates; ++s) {
      graph.start = state_id(s);
      reaches.push_back(reachable_states(graph));
    }
    for (std::size_t pair = 0; pair < kStates * kStates; ++pair) {
      const std::size_t a = pair / kStates, b = pair % kStates;
      ASSERT_EQ(components.of_state[a] == components.of_state[b],
                reaches[a][b] != 0 && reaches[b][a] != 0);
      ASSERT_TRUE(reaches[a][b] == 0 || components.of_state[b] <= components.of_state[a]);
    }
  }
}

TEST(Reach, FollowsALineEitherWayUpToAStateThatIsBarred) {
  constexpr std::size_t kStates = 200;
  constexpr std::size_t kBarred = 120;
  for (const bool rises : {true, false}) {
    StateGraph graph{.endings = std::vector(kStates, kNotEnded), .first_edge = {0}};
    StateMask target(kStates), through(kStates, 1), expected(kStates);
    for (std::size_t s = 0; s < kStates; ++s) {
      graph.edges.push_back({state_id((s + (rises ? 1 : kStates - 1)) % kStates), {}});
      graph.first_edge.push_back(static_cast<std::uint32_t>(s + 1));
      expected[s] = (rises ? s > kBarred : s < kBarred) ? 1 : 0;
    }
    target[rises ? kStates - 1 : 0] = 1;
    through[kBarred] = 0;
    EXPECT_EQ(states_reaching(graph, target, through), expected);
    EXPECT_EQ(states_reaching(graph, target), StateMask(kStates, 1));
  }
}

TEST(Explore, AnswersTheFirstTurnsOfAGameThatGrowsWithoutEnd) {
  const Answers answers(R"(
    [model]
    kind = "rules"
    state = { heads = 0 }
    rule = [{ outcomes = [{ p = 0.5, set = { heads = "heads + 1" } }, { p = "rest" }] }]
    [analysis]
    max_states = 1000
    metrics = ["after_10_heads"])");
  EXPECT_EQ(answers.status(), Status::kOk);
  EXPECT_NEAR(answers.at("after_10_heads", 3), 120. / 1024, 1e-15);
  EXPECT_NEAR(answers.at("after_10_heads", 10), 1. / 1024, 1e-15);
}

}  // namespace
}  // namespace oddsmith
