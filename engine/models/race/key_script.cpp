#include "models/race/key_script.h"

#include <algorithm>
#include <limits>

#include "base/text.h"

namespace oddsmith::race {
namespace {

constexpr std::int64_t kMaxPresses = 10'000'000;
constexpr std::size_t kKeysShown = 12;

/// The wider type keeps the rounding of millions of presses below that of one double.
class Motion {
 public:
  explicit Motion(const Constants& constants) : constants_(constants), vy_(constants.speed) {}

  void press(Key key) {
    if (key == Key::kLeft || key == Key::kRight) {
      push_ = key == Key::kLeft ? -constants_.side_acceleration : constants_.side_acceleration;
      push_left_ = constants_.side_time;
    } else if (vy_ > kLowest && vy_ < 1 / kLowest) {
      vy_ += (key == Key::kUp ? vy_ : -vy_) * constants_.key_step;
    }
  }

  void wait(long double seconds) {
    const long double pushed = std::min(seconds, push_left_);
    x_ += vx_ * seconds + push_ * pushed * (seconds - pushed / 2);
    vx_ += push_ * pushed;
    push_left_ -= pushed;
    y_ += vy_ * seconds;
  }

  void show(Press& press) const {
    press.x = static_cast<double>(x_);
    press.y = narrowed(y_);
    press.vx = static_cast<double>(vx_);
    press.vy = narrowed(vy_);
  }

 private:
  /// A speed this far out of a double's range stays there, clear of the processor's slow paths.
  static constexpr long double kLowest = std::numeric_limits<long double>::min() * 1e40L;

  static double narrowed(long double positive) {
    if (positive > std::numeric_limits<double>::max()) return kInfinity;
    return positive < std::numeric_limits<double>::min() ? 0 : static_cast<double>(positive);
  }

  const Constants& constants_;
  long double x_ = 0;
  long double y_ = 0;
  long double vx_ = 0;
  long double vy_;
  long double push_ = 0;
  long double push_left_ = 0;
};

}  // namespace

KeyScript::KeyScript(const Value& keys, Scope& scope) {
  if (keys.type != Value::Type::kTable) {
    keys.refuse(R"(a table such as { cycle = ["left", "up"], every = 1, presses = 8 })");
  }
  keys.allow_only({"cycle", "every", "presses"});
  const Value& cycle = keys.require("cycle", R"(["left", "up", "right", "down"])");
  for (const Value& name : cycle.as_list()) {
    cycle_.push_back(
        static_cast<Key>(name.as_choice({kKeyNames[0], kKeyNames[1], kKeyNames[2], kKeyNames[3]})));
  }
  if (cycle_.empty()) {
    throw InputError(cycle.location, R"(`cycle` needs at least one key, such as ["left", "up"])");
  }
  every_ = scope.number_or(keys, "every", 1, Use::kShape);
  presses_ = scope.number_or(keys, "presses", static_cast<double>(cycle_.size()), Use::kShape);
}

std::int64_t KeyScript::presses(Inputs inputs) const {
  return presses_.whole(inputs, "`presses`", 1, kMaxPresses);
}

void KeyScript::play(const Constants& constants, Inputs inputs,
                     const std::function<void(const Press&)>& visit) const {
  const double every = bounded(every_, inputs, Bounds::kPositive, "every");
  const std::int64_t count = presses(inputs);
  Motion motion(constants);
  for (std::int64_t done = 0; done < count; ++done) {
    Press press{.number = done + 1,
                .key = cycle_[static_cast<std::size_t>(done) % cycle_.size()],
                .time = static_cast<double>(done) * every};
    motion.press(press.key);
    motion.show(press);
    visit(press);
    motion.wait(every);
  }
}

std::string KeyScript::describe(Inputs inputs) const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(cycle_.size(), kKeysShown); ++i) {
    names.emplace_back(kKeyNames[static_cast<std::size_t>(cycle_[i])]);
  }
  if (cycle_.size() > kKeysShown) names.emplace_back("...");
  return fmt::format("key script: {}, one every {} s, {} in all", join(names, ", "),
                     readable(bounded(every_, inputs, Bounds::kPositive, "every")),
                     with_commas(static_cast<std::uint64_t>(presses(inputs))));
}

}  // namespace oddsmith::race
