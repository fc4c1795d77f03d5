#include <iconv.h>

#include "table/reading.h"

namespace oddsmith {
namespace {

std::string encoded(std::string text, const char* encoding) {
  std::string bytes(4 * text.size() + 4, 0);
  char* in = text.data();
  char* out = bytes.data();
  std::size_t left = text.size();
  std::size_t room = bytes.size();
  iconv_t converter = iconv_open(encoding, "UTF-8");
  iconv(converter, &in, &left, &out, &room);
  iconv_close(converter);
  EXPECT_EQ(left, 0U) << encoding;
  return bytes.substr(0, bytes.size() - room);
}

struct Sample {
  const char* encoding;
  std::string word;
  std::string other_word;
};

TEST(TableEncodings, TwoShortNamesAreEnoughForAGuess) {
  for (const auto& [encoding, word, other_word] : std::vector<Sample>{{"GBK", "主手", "副手"},
                                                                      {"GBK", "剑", "金币"},
                                                                      {"BIG5", "寶劍", "盾牌"},
                                                                      {"BIG5", "主手", "金幣"},
                                                                      {"CP932", "剣", "ポーション"},
                                                                      {"CP932", "表", "薬草"},
                                                                      {"CP1252", "Épée", "Écu"},
                                                                      {"CP1252", "Äxte", "Größe"},
                                                                      {"UTF-16", "剑", "é"},
                                                                      {"UTF-16LE", "一", "é"},
                                                                      {"UTF-16BE", "一", "é"},
                                                                      {"UTF-32", "剑", "é"}}) {
    const std::string file = fmt::format("name,rate\r\n{},0.1\r\n{},0.2\r\n", word, other_word);
    EXPECT_EQ(rows_of(encoded(file, encoding)),
              fmt::format("name={} rate=0.1; name={} rate=0.2", word, other_word));
  }
}

TEST(TableEncodings, WantedHeadersDecide) {
  for (const char* encoding : {"UTF-8", "GBK", "BIG5", "CP932", "CP949", "UTF-16LE"}) {
    EXPECT_EQ(rows_of(encoded("name,確率\na,５％\n", encoding), "columns.rate = '確率'"),
              "name=a rate=0.05")
        << encoding;
  }
}

TEST(TableEncodings, SignsAloneAreEnoughForAGuess) {
  for (const char* encoding : {"GBK", "BIG5", "CP932"}) {
    EXPECT_EQ(rows_of(encoded("name,rate\na,５％\n", encoding)), "name=a rate=0.05") << encoding;
  }
  EXPECT_EQ(rows_of(encoded("name;rate\na;50\u00a0‰\n", "CP1252")), "name=a rate=0.05");
}

TEST(TableEncodings, AGuessIsToldAndCanBeOverruled) {
  const std::string file = encoded("name,rate\n검,0.1\n", "CP949");
  EXPECT_THAT(read_bytes(file).notes, testing::HasSubstr("by a guess"));
  EXPECT_EQ(rows_of(file, "encoding = 'euc-kr'"), "name=검 rate=0.1");
  EXPECT_THAT(rows_of(file, "encoding = 'utf-8'"), refused_at("2:1", "not utf-8"));
  EXPECT_THAT(rows_of(file, "encoding = 'runes'"), testing::HasSubstr("Shift-JIS"));
}

TEST(TableEncodings, UnmarkedUtf16MayBeNamedWithoutItsOrder) {
  EXPECT_EQ(rows_of(encoded("name,rate\na,0.1\n", "UTF-16BE"), "encoding = 'UTF-16'"),
            "name=a rate=0.1");
}

TEST(TableEncodings, NamesThatLookAlikeAreEqual) {
  EXPECT_EQ(rows_of("group,rate\ne\u0301\u00a0x,0.1\n"), "group=é x rate=0.1");
  EXPECT_EQ(rows_of("group,rate\n7.0,0.1\n07,0.2\n８,0.4\n"),
            "group=7 rate=0.1; group=07 rate=0.2; group=8 rate=0.4");
}

}  // namespace
}  // namespace oddsmith
