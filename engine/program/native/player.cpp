#include "program/native/player.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "base/stopwatch.h"
#include "base/text.h"
#include "program/bytecode.h"
#include "program/native/kernel.h"
#include "program/native/outline.h"

namespace oddsmith::native {
namespace {

using Seeds = std::span<const program::GameSeed>;

/// To load LLVM and compile a small program, and what each unit of Contents::size adds.
constexpr double kLeastCompileSeconds = 0.05;
constexpr double kCompileSecondsPerSize = 1e-4;
/// The interpreter plays so many games first, or for so long. They show its pace, and how long the
/// lists become.
constexpr double kGamesOfSurvey = 31;
constexpr double kSecondsOfSurvey = 0.005;
constexpr std::size_t kGamesOfTrial = 256;
constexpr double kStepsOfLongGame = 150;
/// Scalar code is seldom this many times as fast as the interpreter.
constexpr double kBestScalarGain = 16;
/// How often lanes are compiled anew because games outgrew them.
constexpr int kMaxReplans = 3;

constexpr const char* kWayVariable = "ODDSMITH_PLAY";
std::optional<WayToPlay> way_of_process;

// The run tells of a refusal at its end, when its players are gone.
std::mutex refusal_mutex;
std::optional<std::string> refusal;

}  // namespace

/// The time that some games have taken.
struct Pace {
  double seconds = 0;
  double games = 0;

  void add(double more_seconds, std::size_t more_games) {
    seconds += more_seconds;
    games += static_cast<double>(more_games);
  }
  double per_game() const { return games > 0 ? seconds / games : 0; }
};

/// The code that a batch is played with; either may be missing. The games that lanes give up go to
/// scalar code, and those that it gives up go to the interpreter.
struct Kernels {
  std::shared_ptr<const Kernel> lanes;
  std::shared_ptr<const Kernel> scalar;

  bool is_native() const { return lanes || scalar; }

  /// Returns the games that are left for the interpreter.
  std::vector<program::GameSeed> play(const GameBatch& batch, Seeds seeds,
                                      const GameSink& sink) const {
    if (!is_native()) return {seeds.begin(), seeds.end()};
    std::vector<program::GameSeed> left =
        (lanes ? lanes : scalar)->play(batch.inputs, batch.max_turns, seeds, batch.stop, sink);
    return lanes && scalar && !left.empty()
               ? scalar->play(batch.inputs, batch.max_turns, left, batch.stop, sink)
               : left;
  }
};

class TieredPlayer::Tiers {
 public:
  Tiers(const program::Executable& executable, WayToPlay way)
      : executable_(executable), way_(way), longest_(executable.bytecode().classes.size()) {}

  void play(const GameBatch& batch, const GameSink& sink) {
    std::optional<program::Sampler> sampler;
    std::size_t next_count = 1;
    for (Seeds seeds = batch.seeds; !seeds.empty(); next_count *= 2) {
      const auto [kernels, is_settled] = kernels_for(batch);
      const std::size_t count = kernels.is_native() ? kGamesOfTrial : next_count;
      const Seeds some = seeds.first(is_settled ? seeds.size() : std::min(count, seeds.size()));
      seeds = seeds.subspan(some.size());

      const Stopwatch whole;
      const std::vector<program::GameSeed> left = kernels.play(batch, some, sink);
      const Stopwatch interpreting;
      if (!left.empty() && !sampler)
        sampler.emplace(executable_, batch.inputs, batch.max_turns, batch.stop);
      double steps = 0;
      for (const program::GameSeed& seed : left) {
        sink(sampler->play(seed));
        steps += sampler->effort().steps;
      }
      const double seconds = whole.seconds();
      const double interpreted_seconds = interpreting.seconds();

      const std::scoped_lock lock(mutex_);
      (kernels.is_native() ? native_ : interpreted_).add(seconds, some.size());
      steps_ += steps;
      if (kernels.is_native()) given_up_.add(interpreted_seconds, some.size());
      for (std::size_t c = 0; sampler && c < longest_.size(); ++c) {
        longest_[c] = std::max(longest_[c], sampler->longest_lists()[c]);
      }
    }
  }

 private:
  /// Also tells whether enough has been timed to play the whole batch with them.
  std::pair<Kernels, bool> kernels_for(const GameBatch& batch) {
    const std::scoped_lock lock(mutex_);
    if (way_ == WayToPlay::kInterpreter) return {{}, true};
    if (!terms_ && !should_compile(batch)) return {{}, false};
    try {
      if (update_terms(batch)) compile();
      if (way_ == WayToPlay::kAuto) review(batch);
    } catch (const NoNativeCode& reason) {
      note_native_code_refusal(reason.what());
      way_ = WayToPlay::kInterpreter;
      kernels_ = {};
    }
    return {kernels_, !kernels_.is_native() || native_.games > 0};
  }

  bool should_compile(const GameBatch& batch) {
    if (interpreted_.games < kGamesOfSurvey && interpreted_.seconds < kSecondsOfSurvey)
      return false;
    return way_ != WayToPlay::kAuto || repays(interpreted_, batch, 1.5);
  }

  /// Whether the job takes `factor` times as long at this pace as compiling does. If there may be
  /// more games than the batch tells of, the time already spent stands in for them.
  bool repays(const Pace& pace, const GameBatch& batch, double factor) {
    const double ahead = std::max(0.0, static_cast<double>(batch.games_of_job) - pace.games);
    const double seconds = pace.seconds + ahead * pace.per_game();
    if (seconds < factor * kLeastCompileSeconds) return false;
    const auto size = static_cast<double>(outline().contents(executable_.program().body).size);
    return seconds > factor * (kLeastCompileSeconds + kCompileSecondsPerSize * size);
  }

  const Outline& outline() {
    if (!outline_) outline_.emplace(executable_);
    return *outline_;
  }

  std::optional<program::FaceTable> faces_of(std::uint32_t die, Inputs inputs) {
    if (outline().has_arguments(die)) return std::nullopt;
    try {
      return face_table(executable_.program().dice[die], inputs);
    } catch (const InputError&) {
      return std::nullopt;  // It is an error only if some game rolls the die.
    }
  }

  /// Makes the terms hold for this batch too. Returns whether that takes new code.
  bool update_terms(const GameBatch& batch) {
    bool has_changed = !terms_;
    if (!terms_) {
      terms_ = {.has_long_games = steps_ > kStepsOfLongGame * interpreted_.games,
                .holds_wholes_as_ints = executable_.program().moves_are_passes,
                .lists = plan_lists(executable_, longest_)};
      for (std::uint32_t die = 0; die < executable_.program().dice.size(); ++die) {
        terms_->dice.push_back(faces_of(die, batch.inputs));
      }
    }

    for (std::uint32_t die = 0; !batch.inputs.empty() && die < terms_->dice.size(); ++die) {
      std::optional<program::FaceTable>& known = terms_->dice[die];
      if (!known) continue;
      const std::optional<program::FaceTable> faces = faces_of(die, batch.inputs);
      if (faces && faces->pips == known->pips && faces->sums == known->sums) continue;
      known.reset();
      has_changed = true;
    }
    return has_changed;
  }

  std::shared_ptr<const Kernel> compiled(bool on_lanes) const {
    const CodeTerms terms = terms_.value_or(CodeTerms());
    try {
      return std::make_shared<const Kernel>(executable_, terms, vector_unit_in_use(), on_lanes);
    } catch (const Unsuited& reason) {
      if (!on_lanes || (way_ == WayToPlay::kLanes && !terms.holds_wholes_as_ints)) {
        note_native_code_refusal(fmt::format("the game gets no {}, as {}",
                                             on_lanes ? "lanes" : "native code", reason.what()));
      }
      return nullptr;
    }
  }

  void compile() {
    kernels_ = {.lanes = way_ == WayToPlay::kScalar ? nullptr : compiled(true)};
    if (!kernels_.lanes && way_ != WayToPlay::kScalar && terms_ &&
        std::exchange(terms_->holds_wholes_as_ints, false)) {
      kernels_.lanes = compiled(true);
    }
    if (!kernels_.lanes && way_ != WayToPlay::kLanes) kernels_.scalar = compiled(false);
    is_reviewed_ = false;
    native_ = given_up_ = {};
  }

  /// Lanes lose where games take unlike paths or outgrow them. If that seems so, or if the job is
  /// so long that a trial costs nothing, every way plays the same games, and the fastest stays.
  void review(const GameBatch& batch) {
    if (is_reviewed_ || !terms_) return;
    if (kernels_.lanes && replans_ < kMaxReplans && given_up_.seconds > native_.seconds / 8 &&
        repays(given_up_, batch, 2)) {
      std::vector<ListPlan> plans = plan_lists(executable_, longest_);
      if (std::exchange(terms_->lists, plans) != plans ||
          std::exchange(terms_->holds_wholes_as_ints, false)) {
        ++replans_;
        return compile();
      }
    }
    const bool seems_slow = native_.per_game() * kBestScalarGain > interpreted_.per_game();
    if (!repays(native_, batch, seems_slow ? 4 : 50)) return;
    is_reviewed_ = true;
    if (kernels_.lanes) kernels_.scalar = compiled(false);
    const Seeds seeds = batch.seeds.first(std::min(batch.seeds.size(), kGamesOfTrial));
    double least = trial_seconds(kernels_, batch, seeds, kInfinity);
    for (const Kernels& rival : {Kernels{.scalar = kernels_.scalar}, Kernels()}) {
      const double seconds = trial_seconds(rival, batch, seeds, least);
      if (seconds < least) least = seconds, kernels_ = rival;
    }
  }

  /// The least of a few times, since other work on the machine can only slow a trial down. The
  /// interpreter stops after `enough`.
  double trial_seconds(const Kernels& kernels, const GameBatch& batch, Seeds seeds,
                       double enough) const {
    program::Sampler sampler(executable_, batch.inputs, batch.max_turns, batch.stop);
    double least = kInfinity;
    for (int trial = 0; trial < 3; ++trial) {
      const Stopwatch watch;
      for (const program::GameSeed& seed :
           kernels.play(batch, seeds, [](const program::PlayedGame&) {})) {
        if (watch.seconds() < enough) sampler.play(seed);
      }
      least = std::min(least, watch.seconds());
    }
    return least;
  }

  const program::Executable& executable_;
  std::mutex
      mutex_;  ///< Guards all below. While one thread compiles, the others wait for its code.
  WayToPlay way_;
  std::vector<std::uint32_t> longest_;  ///< By class of lists, in the interpreter's games.
  std::optional<Outline> outline_;
  std::optional<CodeTerms> terms_;
  Kernels kernels_;
  bool is_reviewed_ = false;
  int replans_ = 0;
  Pace interpreted_;
  double steps_ = 0;  ///< The draws and passes of the interpreter's games.
  Pace native_;       ///< With the time of the games that it gave up.
  Pace given_up_;     ///< That time alone.
};

void note_native_code_refusal(std::string reason) {
  const std::scoped_lock lock(refusal_mutex);
  refusal = std::move(reason);
}

std::optional<std::string> native_code_refusal() {
  const std::scoped_lock lock(refusal_mutex);
  return refusal;
}

void use_way_to_play(WayToPlay way) { way_of_process = way; }

WayToPlay way_asked_for() {
  if (way_of_process) return *way_of_process;
  const char* const name = std::getenv(kWayVariable);
  if (name == nullptr) return WayToPlay::kAuto;
  const auto* const found = std::ranges::find(kWayNames, name);
  if (found != kWayNames.end()) return static_cast<WayToPlay>(found - kWayNames.begin());
  throw InputError(Location::of(kWayVariable), "{} is no way to play; {}", ticked(name),
                   suggestion(name, std::vector<std::string>(kWayNames.begin(), kWayNames.end())));
}

TieredPlayer::TieredPlayer(const program::Executable& executable, WayToPlay way)
    : executable_(executable), tiers_(std::make_unique<Tiers>(executable, way)) {}

TieredPlayer::~TieredPlayer() = default;

void TieredPlayer::play(const GameBatch& batch, const GameSink& sink) const {
  tiers_->play(batch, sink);
}

}  // namespace oddsmith::native
