#include "simulate/walk/long_run.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace oddsmith::walk {
namespace {

constexpr std::uint32_t kLongRunPurpose = 16;
constexpr std::uint32_t kTrialPurpose = 17;

/// The turns of a game that forgets its start quickly, when there are kUsualGames or more.
constexpr double kUsualTurns = 1000;
constexpr double kUsualGames = 100'000;
/// Games are not made longer if that would take more steps than this in all.
constexpr double kMaxSteps = 8e8;
/// A trial game of fewer steps has seen too little, and costs too little to be kept short.
constexpr double kFewestTrialSteps = 256;
constexpr double kTrialDriftErrors = 3;

/// A token that starts again whenever its game ends.
class Replay final : public Token {
 public:
  explicit Replay(std::unique_ptr<Token> token) : token_(std::move(token)) {}

  Place restart() override {
    const Place start = token_->restart();
    return start.has_ended() ? Place{.frozen = true} : start;
  }
  void draw(RandomStream& random, Step& step) override { token_->draw(random, step); }
  Place take_step() override {
    const Place place = token_->take_step();
    return place.has_ended() ? restart() : place;
  }
  std::int64_t value(std::size_t variable) const override { return token_->value(variable); }
  bool can_lower(std::size_t counter) const override { return token_->can_lower(counter); }

 private:
  std::unique_ptr<Token> token_;
};

/// Follows one metric through a stretch of a game.
class RateMeter {
 public:
  /// The seat is at the start of the game.
  RateMeter(const Metric& metric, const Seat& seat)
      : seat_(&seat),
        subject_(metric.subject),
        is_rate_(metric.statistic == Statistic::kRate),
        first_value_(is_rate_ ? 0 : seat.token().value(subject_)) {}

  void begin(double turn) {
    earlier_level_ = level_;
    first_turn_ = since_ = turn;
    turns_by_value_.clear();
    if (is_rate_) {
      total_before_ = seat_->totals()[subject_];
    } else {
      value_ = seat_->token().value(subject_);
    }
  }

  void follow() {
    if (is_rate_) return;
    const std::int64_t value = seat_->token().value(subject_);
    if (value == value_) return;
    credit_until(seat_->turns());
    value_ = value;
  }

  void end(double turn) {
    turns_ = turn - first_turn_;
    if (!is_rate_) credit_until(turn);
    level_ = is_rate_ ? seat_->totals()[subject_] - total_before_ : 0;
    for (const auto& [value, turns] : turns_by_value_) {
      level_ += std::abs(static_cast<double>(value) - static_cast<double>(first_value_)) * turns;
    }
    level_ /= turns_;
  }

  /// Records the last stretch, and how it differs from the one before.
  void record(Readings& readings) const {
    const double drift = level_ - earlier_level_;
    const bool only_rounding = std::abs(drift) <= 1e-9 * std::abs(level_);
    readings.add_game(only_rounding ? 0 : drift);
    if (is_rate_) readings.add(0, level_);
    for (const auto& [value, turns] : turns_by_value_) readings.add(value, turns / turns_);
  }

 private:
  void credit_until(double turn) {
    if (turn > since_) turns_by_value_[value_] += turn - since_;
    since_ = turn;
  }

  const Seat* seat_;
  std::size_t subject_;
  bool is_rate_;
  std::int64_t first_value_;

  double first_turn_ = 0;
  double turns_ = 0;
  double level_ = 0;  ///< The rate, or how far the variable was from its first value on average.
  double earlier_level_ = 0;
  double total_before_ = 0;
  std::int64_t value_ = 0;
  double since_ = 0;
  std::unordered_map<std::int64_t, double> turns_by_value_;
};

/// Of a game's turns, the delay takes up to 2 parts, and the rest 16.
double part_of(double turns) { return std::floor(turns / 18); }

/// Plays a stretch of turns. Returns the longest that any of its steps usually takes.
double measure(Seat& seat, double from, double to, std::span<RateMeter> meters) {
  seat.play_until(from);
  for (RateMeter& meter : meters) meter.begin(from);
  double longest = 0;
  seat.play_until(to, [&] {
    for (RateMeter& meter : meters) meter.follow();
    longest = std::max(longest, seat.usual_step_turns());
    return true;
  });
  for (RateMeter& meter : meters) meter.end(to);
  return std::max(longest, seat.usual_step_turns());
}

}  // namespace

LongRunSampler::LongRunSampler(TokenMaker make_token, const Query& query,
                               const SimulationOptions& options)
    : make_token_(std::move(make_token)),
      query_(&query),
      options_(options),
      metrics_(SimulationPlan(query, options).long_runs),
      turns_(choose_turns()) {}

// A trial has fewer games than the run, and makes up for that by being half as long.
double LongRunSampler::choose_turns() const {
  const auto games = static_cast<double>(options_.games);
  const auto max_turns = static_cast<double>(options_.max_turns);
  const std::uint64_t trial_games = std::clamp<std::uint64_t>(options_.games / 4, 32, 1024);
  double turns = kUsualTurns * std::max(1.0, std::sqrt(kUsualGames / games));
  for (StreamAddress address{.seed = options_.seed, .purpose = kTrialPurpose}; turns < max_turns;
       ++address.block) {
    Tally trial(*query_);
    RandomStream random(address);
    Seat seat = seat_of(make_token_(), random);
    const double steps = play(seat, random, trial_games, turns / 2, trial);
    const bool settled = std::ranges::all_of(metrics_, [&](std::size_t m) {
      return trial.readings(m).games() == trial_games &&
             !trial.readings(m).drifts(kTrialDriftErrors);
    });
    const double steps_if_doubled = 4 * steps * std::max(games, static_cast<double>(trial_games));
    if ((settled && steps >= kFewestTrialSteps) || steps_if_doubled > kMaxSteps) break;
    turns *= 2;
  }
  return std::min(turns, max_turns);
}

void LongRunSampler::read(StreamAddress address, std::uint64_t games, Tally& tally) const {
  RandomStream random(address.with_purpose(kLongRunPurpose));
  Seat seat = seat_of(make_token_(), random);
  play(seat, random, games, turns_, tally);
}

Seat LongRunSampler::seat_of(std::unique_ptr<Token> token, RandomStream& random) const {
  if (!query_->vocabulary.endless) token = std::make_unique<Replay>(std::move(token));
  return {std::move(token), query_->vocabulary.counters.size(), random, options_};
}

double LongRunSampler::turns_of_reading() const { return 8 * part_of(turns_); }

double LongRunSampler::play(Seat& seat, RandomStream& random, std::uint64_t games, double turns,
                            Tally& tally) const {
  seat.restart();
  std::vector<RateMeter> meters;
  meters.reserve(metrics_.size());
  for (const std::size_t m : metrics_) meters.emplace_back(query_->metrics[m], seat);

  const double part = part_of(turns);
  double steps = 0;
  for (std::uint64_t game = 0; game < games && part > 0; ++game) {
    seat.restart();
    double delay = std::floor(random.uniform() * part);
    delay += std::floor(random.uniform() * part);
    measure(seat, delay + 2 * part, delay + 4 * part, meters);
    seat.play_until(delay + 8 * part);
    const bool has_settled = !seat.place().transient;
    const double longest = measure(seat, delay + 8 * part, delay + 16 * part, meters);
    steps += static_cast<double>(seat.steps());
    // No longer game would get further, and the point has no answer without this one.
    if (seat.is_out_of_time()) return kInfinity;
    if (!has_settled || longest > part / 2) continue;
    for (std::size_t i = 0; i < meters.size(); ++i) meters[i].record(tally.readings(metrics_[i]));
  }
  return steps / static_cast<double>(games);
}

}  // namespace oddsmith::walk
