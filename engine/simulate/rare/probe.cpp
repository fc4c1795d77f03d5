#include "simulate/rare/probe.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "simulate/rare/steering.h"
#include "simulate/rare/tail_risk.h"
#include "simulate/rare/tail_sample.h"
#include "simulate/simulation_plan.h"

namespace oddsmith {
namespace {

constexpr std::uint32_t kProbePurpose = 18;
constexpr std::uint32_t kTailTrialPurpose = 19;

constexpr std::uint64_t kPlainGames = 32;
constexpr std::uint64_t kSteeredGames = 2000;
constexpr double kLeastDraws = 150'000;
/// A long run can afford this share of its own draws, up to a limit.
constexpr double kShareOfDraws = 2.5e-4;
constexpr double kMostDraws = 2e7;
/// Fewer games could all miss a jackpot, so long games get more draws, up to a limit.
constexpr double kFewestSteeredGames = 80;
constexpr double kMostDrawsForLongGames = 4e6;

bool is_sensitive(const Metric& metric, const Vocabulary& vocabulary) {
  const Statistic summary = summary_of(metric);
  return metric.sim_column != kNoColumn && !is_chance(metric, vocabulary) &&
         (summary == Statistic::kMean || summary == Statistic::kMeanIfFinished ||
          summary == Statistic::kSd || summary == Statistic::kRate);
}

/// By label, what the tally's one game gave for the metric. It is not finite if the game gave
/// nothing. Of a game that was cut off, it is the least that it would have given.
std::vector<double> values_in(const Tally& game, const Query& query, std::size_t m) {
  const Metric& metric = query.metrics[m];
  if (metric.statistic == Statistic::kRate) return {game.readings(m).least()};
  if (metric.statistic != Statistic::kObserved) {
    const Tally::Totals& totals = game.totals(metric.subject);
    return {std::min(totals.ended.least(), totals.open.least())};
  }
  std::vector<double> values;
  for (const ObservedSamples::Cell& cell : game.observed(metric.observation).cells()) {
    values.push_back(cell.known.least());
  }
  return values;
}

class Prober {
 public:
  Prober(const Walker& walker, const Query& query, const SimulationOptions& options,
         const StreamAddress& address)
      : walker_(walker), query_(query), options_(options), steering_(address) {}

  RareOutcomes run() {
    const std::unique_ptr<SteeredPlayer> player = walker_.steered_player();
    if (!player) return {};
    const auto draws = [&] { return steering_.work(); };
    std::uint64_t games = 0;
    for (; games < kPlainGames && draws() < kLeastDraws / 16; ++games) play(*player, false);
    const double length = draws() / static_cast<double>(games);
    const double affordable = kShareOfDraws * length * static_cast<double>(options_.games);
    const double budget =
        std::max({kLeastDraws, std::min(affordable, kMostDraws),
                  std::min(kFewestSteeredGames * length, kMostDrawsForLongGames)});
    steering_.start_steering();
    for (games = 0; games < kSteeredGames && draws() < budget; ++games) play(*player, true);
    add_payouts(player->turns_of_reading());
    seek_jackpots(player->turns_of_reading());

    // One long game may use up the budget. It must not then pass for the usual one.
    const auto played = static_cast<double>(std::max(games, kPlainGames));
    for (const auto& [place, sample] : samples_) {
      found_.tails.push_back(sample.tail(place.first, place.second, played));
    }
    return std::move(found_);
  }

 private:
  using MeanKey = std::pair<std::size_t, std::size_t>;  ///< A metric and a label.

  void play(SteeredPlayer& player, bool is_steered) {
    throw_if_stopped(options_.stop);
    Tally game(query_);
    steering_.start_game();
    try {
      player.play(steering_, game);
    } catch (const DrawSteering::Abandoned&) {
      return;
    } catch (const InputError&) {
      return;  // A fault is reported if one of the point's own games meets it.
    } catch (const TooLarge&) {
      return;  // So is a variable that runs away.
    }
    found_.found_trap |= game.games(Fate::kStuck) > 0;
    if (!(steering_.weight() > 0)) return;
    for_each_value(game, [&](MeanKey mean, double value) {
      is_steered ? samples_[mean].add_steered(value, steering_) : samples_[mean].add_plain(value);
    });
  }

  void add_payouts(double turns_of_reading) {
    for (auto& [mean, sample] : samples_) {
      const Metric& metric = query_.metrics[mean.first];
      const bool is_rate = metric.statistic == Statistic::kRate;
      if (!is_rate && !is_about_totals(metric)) continue;
      const double turns = is_rate ? turns_of_reading : 1;
      for (const Payout& payout : walker_.payouts(metric.subject, sample.least_payout() * turns))
        sample.add_payout(payout.amount / turns,
                          is_rate ? payout.per_turn * turns : payout.per_game);
    }
  }

  void seek_jackpots(double turns_of_reading) {
    const auto is_wanted = [&](const Tally& game) {
      bool is_new = false;
      for_each_value(game, [&](MeanKey mean, double value) {
        is_new |= samples_.contains(mean) && samples_[mean].is_new(value);
      });
      return is_new;
    };
    const auto add = [&](const Tally& game, double chance) {
      for_each_value(game, [&](MeanKey mean, double value) {
        if (samples_.contains(mean)) samples_[mean].add_sought({value, chance});
      });
    };
    steering_.start_game();
    walker_.seek_jackpots(steering_.plain_random(), {is_wanted, add, turns_of_reading});
  }

  void for_each_value(const Tally& game, const std::function<void(MeanKey, double)>& visit) const {
    for (std::size_t m = 0; m < query_.metrics.size(); ++m) {
      if (!is_sensitive(query_.metrics[m], query_.vocabulary)) continue;
      const std::vector<double> values = values_in(game, query_, m);
      for (std::size_t label = 0; label < values.size(); ++label) {
        if (std::isfinite(values[label])) visit({m, label}, values[label]);
      }
    }
  }

  const Walker& walker_;
  const Query& query_;
  const SimulationOptions& options_;
  DrawSteering steering_;
  std::map<MeanKey, TailSample> samples_;
  RareOutcomes found_;
};

class ProbingWalker final : public Walker {
 public:
  ProbingWalker(std::unique_ptr<Walker> walker, const Query& query, SimulationOptions options)
      : walker_(std::move(walker)), query_(query), options_(std::move(options)) {}

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    walker_->play(address, games, tally);
    if (address.block == 0) tally.rare_outcomes().merge(probe(*walker_, query_, options_, address));
  }

 private:
  std::unique_ptr<Walker> walker_;
  const Query& query_;
  SimulationOptions options_;
};

}  // namespace

bool needs_probe(const Query& query) {
  return std::ranges::any_of(
      query.metrics, [&](const Metric& metric) { return is_sensitive(metric, query.vocabulary); });
}

RareOutcomes probe(const Walker& walker, const Query& query, const SimulationOptions& options,
                   StreamAddress address) {
  address.purpose = kProbePurpose;
  return Prober(walker, query, options, address).run();
}

std::unique_ptr<Walker> with_probe(std::unique_ptr<Walker> walker, const Query& query,
                                   const SimulationOptions& options) {
  return std::make_unique<ProbingWalker>(std::move(walker), query, options);
}

bool has_heavy_tail(const Walker& walker, const Query& query, const SimulationOptions& options,
                    std::uint64_t point) {
  constexpr std::uint64_t kTrialGames = 1000;
  const StreamAddress address{.seed = options.seed, .point = point, .purpose = kTailTrialPurpose};
  Tally trial(query);
  trial.rare_outcomes() = probe(walker, query, options, address);
  if (trial.rare_outcomes().found_trap) return true;
  if (trial.rare_outcomes().tails.empty()) return false;
  walker.play(address, std::min(options.games, kTrialGames), trial);
  for (std::size_t m = 0; m < query.metrics.size(); ++m) {
    if (!is_sensitive(query.metrics[m], query.vocabulary)) continue;
    for (const MeanSample& mean : mean_samples(trial, query, m).value_or(MeanSamples{})) {
      if (is_heavy_tailed(mean, trial, static_cast<double>(options.games))) return true;
    }
  }
  return false;
}

}  // namespace oddsmith
