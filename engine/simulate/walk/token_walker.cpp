#include "simulate/walk/token_walker.h"

#include <algorithm>
#include <optional>

#include "simulate/rare/steering.h"
#include "simulate/simulation_plan.h"
#include "simulate/walk/long_run.h"
#include "simulate/walk/seat.h"

namespace oddsmith::walk {
namespace {

/// Plays the games of one block.
class Table {
 public:
  Table(std::vector<Seat> seats, const Query& query, const SimulationPlan& plan)
      : seats_(std::move(seats)), query_(query), plan_(plan) {
    variables_.resize(query.vocabulary.variables.size());
    for (const Metric& metric : query.metrics) {
      if (metric.observation.of != Observation::Of::kVariable) continue;
      variables_asked_.push_back(metric.observation.subject);
    }
  }

  void play_game(Tally& tally) {
    tally_ = &tally;
    for (Seat& seat : seats_) seat.restart();
    history_.clear();
    checkpoints_passed_ = 0;
    if (seats_.size() == 1) return play_alone(seats_[0]);
    play_in_rounds();
  }

 private:
  void play_alone(Seat& seat) {
    for (const std::size_t m : plan_.snapshots) {
      pass_checkpoints_before(query_.metrics[m].argument);
      take_snapshot(seat, m);
    }
    pass_checkpoints_before(kInfinity);
    if (plan_.asks_for_end) seat.play_until(plan_.turns, [&] { return !seat.place().stuck; });

    if (seat.place().has_ended()) return record(Fate::kEnded, seat.turns(), seat.place().ending);
    if (seat.place().stuck && plan_.asks_for_end) return record(Fate::kStuck, kInfinity);
    record(seat.is_out_of_time() ? Fate::kCutOff : plan_.fate_beyond, seat.least_length());
  }

  void take_snapshot(Seat& seat, std::size_t position) {
    const Metric& metric = query_.metrics[position];
    seat.play_until(std::min(metric.argument, plan_.turns));
    const bool is_later = metric.argument > plan_.turns && !seat.place().has_ended();
    if (is_later || seat.is_out_of_time()) return;
    tally_->readings(position).add_game();
    tally_->readings(position).add(seat.token().value(metric.subject), 1);
  }

  /// Plays all seats up to each of those checkpoints, and adds its row to the history.
  void pass_checkpoints_before(double turn) {
    for (; checkpoints_passed_ < plan_.checkpoints.size(); ++checkpoints_passed_) {
      const double checkpoint = plan_.checkpoints[checkpoints_passed_];
      if (checkpoint >= turn) return;
      for (Seat& seat : seats_) {
        seat.play_until(std::min(checkpoint, plan_.turns));
        if (seat.place().has_ended() || seat.is_out_of_time()) return;
      }
      if (checkpoint > plan_.turns) return;
      const std::size_t row = history_.size();
      history_.insert(history_.end(), seats_[0].totals().begin(), seats_[0].totals().end());
      for (const Seat& seat : std::span(seats_).subspan(1)) {
        for (std::size_t counter = kLength + 1; counter < seat.totals().size(); ++counter) {
          history_[row + counter] += seat.totals()[counter];
        }
      }
      read_variables();
      history_.insert(history_.end(), variables_.begin(), variables_.end());
    }
  }

  void read_variables() {
    for (const std::size_t v : variables_asked_) variables_[v] = seats_[0].token().value(v);
  }

  // Rounds in which no seat changes its state are passed over.
  void play_in_rounds() {
    if (seats_[0].place().has_ended()) return record(Fate::kEnded, 0);
    while (!std::ranges::all_of(seats_, [](const Seat& seat) { return seat.place().stuck; })) {
      double round = kInfinity;
      for (Seat& seat : seats_) round = std::min(round, seat.next_change());
      pass_checkpoints_before(round);
      if (round > plan_.turns) return record(plan_.fate_beyond, plan_.turns + 1);

      for (std::size_t s = 0; s < seats_.size(); ++s) {
        seats_[s].play_until(round);
        if (seats_[s].spins()) return record(Fate::kCutOff, round);
        if (!seats_[s].place().has_ended()) continue;
        for (Seat& later : std::span(seats_).subspan(s + 1)) later.play_until(round - 1);
        return record(Fate::kEnded, round, ending_id(s));
      }
    }
    pass_checkpoints_before(kInfinity);
    record(Fate::kStuck, kInfinity);
  }

  void record(Fate fate, double length, EndingId ending = {}) {
    totals_.assign(seats_[0].totals().size(), 0);
    totals_[kLength] = length;
    for (std::size_t counter = kLength + 1; counter < totals_.size(); ++counter) {
      for (const Seat& seat : seats_) {
        const bool unbounded = fate != Fate::kEnded && seat.token().can_lower(counter);
        totals_[counter] += unbounded ? -kInfinity : seat.totals()[counter];
      }
    }
    read_variables();
    tally_->add({.fate = fate,
                 .ending = ending,
                 .totals = totals_,
                 .variables = variables_,
                 .history = history_});
  }

  std::vector<Seat> seats_;
  const Query& query_;
  const SimulationPlan& plan_;
  Tally* tally_ = nullptr;  ///< Of the game in hand.
  std::vector<double> totals_;
  std::vector<std::size_t> variables_asked_;
  std::vector<std::int64_t> variables_;  ///< Those not asked for stay 0.
  std::vector<double> history_;
  std::size_t checkpoints_passed_ = 0;
};

class TokenWalker final : public Walker {
 public:
  TokenWalker(TokenMaker make_token, std::size_t seats, const Query& query,
              const SimulationOptions& options)
      : make_token_(std::move(make_token)),
        seats_(seats),
        query_(query),
        options_(options),
        plan_(query, options) {
    CHECK(seats == 1 || (plan_.snapshots.empty() && plan_.long_runs.empty()));
    if (!plan_.long_runs.empty()) long_run_.emplace(make_token_, query, options);
  }

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    RandomStream random(address);
    Table table = table_of(make_token_, random);
    throw_if_stopped(options_.stop);
    for (std::uint64_t game = 0; game < games; ++game) table.play_game(tally);
    if (long_run_) long_run_->read(address, games, tally);
  }

  std::unique_ptr<SteeredPlayer> steered_player() const override {
    DrawSteering unused({});
    return make_token_()->steer(unused) ? std::make_unique<Steered>(*this) : nullptr;
  }

 private:
  class Steered final : public SteeredPlayer {
   public:
    explicit Steered(const TokenWalker& walker) : walker_(walker) {}

    void play(DrawSteering& steering, Tally& tally) override {
      const auto steered_token = [&] {
        std::unique_ptr<Token> token = walker_.make_token_();
        token->steer(steering);
        return token;
      };
      RandomStream& random = steering.plain_random();
      if (!table_) {
        table_.emplace(walker_.table_of(steered_token, random));
        if (walker_.long_run_) long_run_seat_ = walker_.long_run_->seat_of(steered_token(), random);
      }
      table_->play_game(tally);
      if (long_run_seat_) walker_.long_run_->read_one(*long_run_seat_, random, tally);
    }

    double turns_of_reading() const override {
      return walker_.long_run_ ? walker_.long_run_->turns_of_reading() : 0;
    }

   private:
    const TokenWalker& walker_;
    std::optional<Table> table_;
    std::optional<Seat> long_run_seat_;
  };

  Table table_of(const TokenMaker& make_token, RandomStream& random) const {
    std::vector<Seat> seats;
    while (seats.size() < seats_) {
      seats.emplace_back(make_token(), query_.vocabulary.counters.size(), random, options_);
    }
    return {std::move(seats), query_, plan_};
  }

  TokenMaker make_token_;
  std::size_t seats_;
  const Query& query_;
  SimulationOptions options_;
  SimulationPlan plan_;
  std::optional<LongRunSampler> long_run_;
};

}  // namespace

std::unique_ptr<Walker> token_walker(TokenMaker make_token, std::size_t seats, const Query& query,
                                     const SimulationOptions& options) {
  return std::make_unique<TokenWalker>(std::move(make_token), seats, query, options);
}

}  // namespace oddsmith::walk
