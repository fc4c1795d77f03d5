#include "table/reading.h"

namespace oddsmith {
namespace {

std::string rate_of(const std::string& cell, const std::string& keys = "") {
  return rows_of("rate;need\n" + cell + ";\n", keys);
}

std::string chance_of(const std::string& cell, const std::string& keys = "") {
  return rows_of("from,to,p\na,b," + cell + "\n", keys, transition_layout());
}

TEST(TableNumbers, EverySpellingOfATwentiethIsTheSameDouble) {
  for (const char* cell : {"0.05",
                           ".05",
                           "+0.05",
                           "0,05",
                           "5%",
                           "5 %",
                           "5\u00a0%",
                           "5,0%",
                           "%5",
                           "50‰",
                           "500‱",
                           "1/20",
                           "1 / 20",
                           "1 in 20",
                           "1 IN 20",
                           "1 out of 20",
                           "5e-2",
                           "5,00E-02",
                           "０．０５",
                           "５％",
                           "１／２０",
                           "百分之5",
                           "\u00a00.05\u200b",
                           "50/1 000",
                           "5.000%",
                           "1in20",
                           "1-in-20",
                           "20分の1",
                           "'1/20",
                           "0 1/20",
                           "0。05"}) {
    EXPECT_EQ(rate_of(cell), "rate=0.05") << cell;
  }
}

TEST(TableNumbers, UnitsRoundOnlyOnce) {
  ASSERT_NE(0.7 / 100, 0.007);
  EXPECT_EQ(rate_of("0.7%"), "rate=0.007");
  EXPECT_EQ(rate_of("0.7", "per = 100"), "rate=0.007");
  EXPECT_EQ(rate_of("0.1/0.3"), fmt::format("rate={}", 1.0 / 3));
  EXPECT_EQ(rate_of("0.000000000001"), "rate=1e-12");
  EXPECT_EQ(rate_of("0,0000000001%"), "rate=1e-12");
  EXPECT_EQ(rate_of("1 in 1,000,000,000,000"), "rate=1e-12");
}

TEST(TableNumbers, FractionsStayExactWhereExpressionsAreTaken) {
  EXPECT_EQ(chance_of("1 in 3"), "from=a to=b p=1/3");
  EXPECT_EQ(chance_of("2", "per = 6"), "from=a to=b p=2/6");
  EXPECT_EQ(chance_of("1 - chance"), "from=a to=b p=1 - chance");
  EXPECT_EQ(chance_of("2 * chance", "per = 100"), "from=a to=b p=(2 * chance)/100");
}

TEST(TableNumbers, ThousandsOrDecimalsFollowTheEvidence) {
  EXPECT_EQ(rows_of("weight;need\n1,000\n0,125\n"), "weight=1; weight=0.125");
  EXPECT_EQ(rows_of("weight;need\n1,125\n2,5\n"), "weight=1.125; weight=2.5");
  EXPECT_EQ(rows_of("weight\tneed\n1,000\n500\n"), "weight=1000; weight=500");
  EXPECT_EQ(rows_of("weight;need\n1.000\n2,5\n"), "weight=1000; weight=2.5");
  EXPECT_EQ(rows_of("rate;need\n0,5;1.000\n"), "rate=0.5 need=1000");
  EXPECT_EQ(rows_of("weight\tneed\n1,000\n1,000,000\n"), "weight=1000; weight=1000000");
  EXPECT_EQ(rows_of("weight,need\n\"1,000\"\n1.250\n"), "weight=1000; weight=1.25");
  EXPECT_EQ(rows_of("weight;need\n1\u202f000;1'000\n"), "weight=1000 need=1000");
  EXPECT_EQ(rows_of("weight;need\n1,000\n", "decimal = '.'"), "weight=1000");
  EXPECT_EQ(rows_of("weight;need\n1,000\n", "decimal = ','"), "weight=1");
}

TEST(TableNumbers, ThousandsOrDecimalsWithoutEvidenceAreRefused) {
  for (const char* file :
       {"name;weight\na;1,000\nb;5\n", "name;weight\na;1.000\n", "name;weight\na;1,000\nb;2,5\n",
        "name\tweight\na\t1,000\n", "name;weight\na;1,000\nb;0.5\nc;0,5\n"}) {
    EXPECT_THAT(rows_of(file), refused_at("2:2", "decimal =")) << file;
  }
}

TEST(TableNumbers, RatesAreNeverRescaledUnasked) {
  EXPECT_THAT(rate_of("10"), refused_at("2:1", "per = 100"));
  EXPECT_THAT(rate_of("150%"), refused_at("2:1", "150%"));
  EXPECT_THAT(rate_of("500", "per = 100"), refused_at("2:1", "`per`"));
  EXPECT_THAT(rate_of("−0.5"), refused_at("2:1", "-50%"));
  EXPECT_THAT(rows_of("name,weight\na,5\n", "per = 100"), refused_at("1:1", "`per`"));
}

TEST(TableNumbers, ACellsOwnUnitWinsOverTheColumns) {
  EXPECT_EQ(rows_of("rate\n500\n5%\n1/20\n", "per = 10000"), "rate=0.05; rate=0.05; rate=0.05");
}

TEST(TableNumbers, TheHeaderMayStateTheUnit) {
  EXPECT_EQ(rows_of("name,Rate (%)\na,0.5\n"), "name=a rate=0.005");
  EXPECT_EQ(rows_of("name,rate\n,‰\na,0.5\n"), "name=a rate=0.0005");
  EXPECT_EQ(rows_of("name,概率（万分比）\na,1\n", "columns.rate = '概率'"), "name=a rate=0.0001");
  EXPECT_THAT(rows_of("name,rate %\na,5\n", "per = 1000"), refused_at("1:2", "`per` says 1000"));
}

TEST(TableNumbers, AUnitOverNumbersThatCouldBeChancesIsWarnedOf) {
  const auto notes = [](const std::string& rows) {
    return read_bytes("name,rate\nstring,percent\n" + rows).notes;
  };
  EXPECT_THAT(notes("a,0.1\n"), testing::HasSubstr("warning: numbers under `rate` are out of 100"));
  EXPECT_THAT(notes("a,0.1\nb,5\n"), testing::Not(testing::HasSubstr("warning")));
}

TEST(TableNumbers, DatesAreNotTakenForArithmetic) {
  for (const char* cell : {"20-Jan", "Jan-20", "20. Jan", "1月20日", "1/20/2024", "2024/1/20",
                           "2024-01-20 00:00:00", "20.01.2024", "1/20/24"}) {
    EXPECT_THAT(chance_of(cell), refused_at("2:3", "is a date")) << cell;
  }
}

TEST(TableNumbers, DamagedNumbersAreRefused) {
  EXPECT_THAT(chance_of("=1/20"), refused_at("2:3", "formula"));
  EXPECT_THAT(chance_of("#DIV/0!"), refused_at("2:3", "error"));
  EXPECT_THAT(chance_of("1:20"), refused_at("2:3", "odds"));
  EXPECT_THAT(rows_of("name,rate\na,1-2%\n"), refused_at("2:2", "a range or a subtraction"));
  EXPECT_THAT(chance_of("(1)"), refused_at("2:3", "negative"));
  for (const char* cell : {"nan", "inf", "1e999", "1e-999", "1/0", "1 1/2", "10²", "5%%", "0x10",
                           "1,00,0", "1-3", "-"}) {
    EXPECT_THAT(rows_of("name;weight\na;" + std::string(cell)), refused_at("2:2", "not a number"));
  }
}

TEST(TableNumbers, AnAmountMayBeARange) {
  EXPECT_EQ(rows_of("rate,amount\n1,1-3\n1,２～４\n"),
            "rate=1 amount=from=1 to=3; rate=1 amount=from=2 to=4");
}

}  // namespace
}  // namespace oddsmith
