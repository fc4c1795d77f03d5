#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "configs.h"

namespace oddsmith {
namespace {

using testing::HasSubstr;

/// The second item, on line 6, is refused.
void expect_refusal(std::string_view drops, std::string_view first, std::string_view second,
                    std::string_view words) {
  const std::string message = refusal(loot_config(drops, fmt::format("\n{},\n{}", first, second)));
  EXPECT_THAT(message, HasSubstr("test.toml:6:"));
  EXPECT_THAT(message, HasSubstr(words));
}

TEST(LootInput, BadRatesAndWeightsAreNamedWithTheirPlace) {
  expect_refusal("exclusive", "{ rate = 0.6 }", "{ name = 'axe', rate = 0.5 }, { rate = 0 }",
                 "add up to 1.1, passing 1 at `axe`");
  expect_refusal("exclusive", "{ rate = 0.5 }", "{ rate = 0.5000000001 }", "1.0000000001");
  expect_refusal("grouped", "{ rate = 1 }", "{ rate = 0.4, kinds = 3, group = 'hat' }",
                 "group `hat`");
  expect_refusal("exclusive", "{ rate = 0.1 }", "{ rate = -0.1 }", "cannot be negative");
  expect_refusal("exclusive", "{ weight = 3 }", "{ weight = -1 }", "cannot be negative");
  expect_refusal("independent", "{ rate = 0.1 }", "{ rate = 5 }", "from 0 to 1");
  expect_refusal("exclusive", "{ rate = 0.1 }", "{ weight = 1 }", "every item a rate");
  expect_refusal("exclusive", "{ rate = 0.1 }", "{ weight = 1, rate = 0.1 }", "both");
  expect_refusal("exclusive", "{ rate = 0.1 }", "{ name = 'axe' }", "needs a `rate`");
  expect_refusal("grouped", "{ weight = 1, group = 'a' }", "{ weight = 1 }", "give it a `group`");
  expect_refusal("grouped", "{ weight = 1, group = 'a' }", "{ weight = 0, group = 'b' }",
                 "add up to 0");
}

TEST(LootInput, BadCountsAreNamedWithTheirPlace) {
  const auto expect = [](std::string_view keys, std::string_view words) {
    expect_refusal("independent", "{ rate = 0.1 }", fmt::format("{{ rate = 0.1, {} }}", keys),
                   words);
  };
  expect("need = 1.5", "`need`");
  expect("have = -1", "`have`");
  expect("kinds = 1e9", "`kinds`");
  expect("kinds = 1e7", "limit");
  expect("amount = { from = 3, to = 2 }", "`to` of `amount`");
  expect("amount = [1, 3]", "{ from = 1, to = 3 }");
  expect("ned = 2", "`need`");
}

TEST(LootInput, BadModelKeysAreNamed) {
  EXPECT_THAT(refusal("model = { kind = 'loot', items = [{ rate = 1 }] }"), HasSubstr("`drops`"));
  EXPECT_THAT(refusal(loot_config("exclusiv", "{ rate = 1 }")), HasSubstr("`exclusive`"));
  EXPECT_THAT(refusal(loot_config("exclusive", "")), HasSubstr("`items` is empty"));
  EXPECT_THAT(refusal(loot_config("exclusive", "0.5")), HasSubstr("test.toml:4:"));
  EXPECT_THAT(refusal(loot_config("exclusive", "{ rate = 1 }", "draws = 0")),
              HasSubstr("test.toml:5:"));
  EXPECT_THAT(refusal(loot_config("independent", "{ weight = 1 }")), HasSubstr("use rates"));
}

}  // namespace
}  // namespace oddsmith
