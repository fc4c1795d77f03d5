#include "simulate/walk/rules_token.h"

#include <algorithm>

#include "results/metric.h"
#include "simulate/rare/steering.h"
#include "simulate/walk/trap.h"

namespace oddsmith::walk {
namespace {

/// Rules keep every slot that they have named, so they are made anew once they hold this many more.
constexpr std::size_t kMaxNewSlots = 100'000;
/// A game looks for a trap after this many steps, and whenever their number has grown fourfold.
constexpr std::uint64_t kFirstLook = 64;

class RulesToken final : public Token {
 public:
  explicit RulesToken(std::function<std::unique_ptr<Rules>()> make_rules)
      : make_rules_(std::move(make_rules)) {
    renew_rules();
    start_ = rules_->start();
    can_lower_.resize(rules_->slots().counter_count());
  }

  Place restart() override {
    state_ = start_;
    steps_ = 0;
    next_look_ = kFirstLook;
    place_ = {.stuck = rules_->traits().ending_count == 0};
    return arrive();
  }

  void draw(RandomStream& random, Step& step) override {
    chosen_.reset();
    if (loop_) {
      step = loop_->draw(branches_[loop_->branch()].costs.data(), random);
      loop_.reset();
      if (step.moves > 0) return;
    }
    if (steering_ != nullptr) steering_->count_steps(static_cast<double>(moves_.size()));
    chosen_ = steering_ != nullptr ? steering_->pick(0, exits_) : draw_once(exits_, random.next());
    step = {branches_[*chosen_].costs.data()};
  }

  Place take_step() override {
    if (!chosen_) return place_;
    std::ranges::copy(moves_.target(*chosen_), state_.begin());
    if (++steps_ == next_look_) look_for_trap();
    return arrive();
  }

  bool steer(DrawSteering& steering) override {
    steering_ = &steering;
    return true;
  }

  std::int64_t value(std::size_t variable) const override { return state_[variable]; }
  bool can_lower(std::size_t counter) const override { return can_lower_[counter]; }

 private:
  std::size_t rules_size() const {
    return rules_->slots().size() + rules_->slots().tape().steps().size();
  }

  void renew_rules() {
    rules_ = make_rules_();
    max_size_ = rules_size() + kMaxNewSlots;
  }

  void expand(State state) {
    if (rules_size() > max_size_) renew_rules();
    moves_.clear();
    rules_->expand(state, moves_);
  }

  Place arrive() {
    try {
      expand(state_);
    } catch (const InputError& error) {
      throw InputError(error.location(), "{}\n  in the state {}, which a simulated game reached",
                       error.cause(), rules_->describe(state_));
    }
    place_.ending = moves_.ending();
    if (place_.has_ended()) return place_;
    CHECK(moves_.option_count() == 1);
    read_branches();
    loop_ = Loop::find(branches_, exits_);
    if (loop_ && !loop_->can_be_left()) {
      place_.stuck = true;
      place_.frozen = branches_[loop_->branch()].costs[kLength] == 0;
    }
    return place_;
  }

  void read_branches() {
    const Slots& slots = rules_->slots();
    const std::size_t counters = slots.counter_count();
    costs_.resize(moves_.size() * counters);
    branches_.resize(moves_.size());
    for (std::size_t m = 0; m < moves_.size(); ++m) {
      const std::span<double> costs = std::span(costs_).subspan(m * counters, counters);
      for (std::size_t counter = 0; counter < counters; ++counter) {
        costs[counter] = slots.cost(counter, moves_.slot(m)).value;
        if (costs[counter] < 0) can_lower_[counter] = true;
      }
      // Compared in place: a call of memcmp takes longer than these few numbers do.
      const bool stays = std::ranges::mismatch(moves_.target(m), state_).in2 == state_.end();
      branches_[m] = {slots.chance(moves_.slot(m)).value, stays, costs};
    }
  }

  void look_for_trap() {
    next_look_ *= 4;
    const TrapSearch search = find_trap(*rules_, state_, steps_);
    if (!search.is_trap) return;
    place_.stuck = true;
    place_.frozen = !search.takes_turns;
  }

  std::function<std::unique_ptr<Rules>()> make_rules_;
  DrawSteering* steering_ = nullptr;
  std::unique_ptr<Rules> rules_;
  std::size_t max_size_ = 0;
  std::vector<std::int64_t> start_;
  std::vector<bool> can_lower_;

  std::vector<std::int64_t> state_;
  Place place_;
  std::uint64_t steps_ = 0;
  std::uint64_t next_look_ = kFirstLook;

  // The moves of the state:
  Moves moves_;
  std::vector<double> costs_;
  std::vector<Branch> branches_;
  std::vector<double> exits_;
  std::optional<Loop> loop_;           ///< Until its run has been drawn.
  std::optional<std::size_t> chosen_;  ///< Empty while the step is that run.
};

}  // namespace

TokenMaker tokens_under(std::function<std::unique_ptr<Rules>()> make_rules) {
  return [make_rules = std::move(make_rules)] { return std::make_unique<RulesToken>(make_rules); };
}

}  // namespace oddsmith::walk
