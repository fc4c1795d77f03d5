#include "models/race/race.h"

#include "base/text.h"
#include "models/race/metrics.h"

namespace oddsmith::race {
namespace {

constexpr std::size_t kMaxPhases = 1000;
constexpr double kMaxBrakes = 100'000;

std::vector<Phase> read_phases(const Value& list, Scope& scope) {
  if (list.type != Value::Type::kList || list.items.empty()) {
    list.refuse("one or more tables, each headed [[model.phase]]");
  }
  if (list.items.size() > kMaxPhases) {
    throw InputError(list.items[kMaxPhases].location, "a course may have at most {} phases",
                     with_commas(kMaxPhases));
  }
  std::vector<Phase> phases;
  phases.reserve(list.items.size());
  for (const Value& table : list.items) phases.emplace_back(table, scope);
  return phases;
}

std::string percent(double share) { return readable(share * 100) + "%"; }

std::string describe_driver(const Course& course) {
  const Constants& c = course.constants();
  if (!course.skilled()) return "passive driver: presses no key";
  return fmt::format(
      "skilled driver: reacts in {} s, presses up to {} keys a second, slips on {} of the balls; "
      "a brake takes {} of the speed and {} of the tank",
      readable(c.reaction), readable(c.keys_per_second), percent(c.slip), percent(c.key_step),
      percent(c.key_energy));
}

}  // namespace

Race::Race(const Value& model, Scope& scope) : constants_(model, scope), location_(model.location) {
  const Value* keys = model.find("keys");
  const Value* phases = model.find("phase");
  if (keys != nullptr && phases != nullptr) {
    throw InputError(keys->key_location,
                     "a race is either a key script or a course; remove `keys` or the phases");
  }
  if (keys != nullptr) script_.emplace(*keys, scope);
  if (phases != nullptr) phases_ = read_phases(*phases, scope);
  if (const Value* driver = model.find("driver")) {
    skilled_ = driver->as_choice({"passive", "skilled"}) == 1;
    driver_location_ = driver->location;
  } else {
    slips_unused_ = model.find("slip") != nullptr;
  }
  if (const Value* band = model.find("band")) {
    band_ = scope.numbers(*band, Use::kShape);
    if (band_.size() != 2) {
      throw InputError(band->location, "`band` must be two speeds, such as [300, 450]");
    }
  }
}

std::optional<Band> Race::band(Inputs inputs) const {
  if (band_.empty()) return std::nullopt;
  const Band band{band_[0](inputs), band_[1](inputs)};
  if (band[0] < 0) refuse_number(band[0], Bounds::kNotNegative, "band", band_[0].location());
  if (band[0] > band[1]) {
    throw InputError(band_[0].location(),
                     "`band` runs from {} down to {}; put the lower speed first", readable(band[0]),
                     readable(band[1]));
  }
  return band;
}

std::optional<Course> Race::course(Inputs inputs) const {
  if (phases_.empty()) return std::nullopt;
  const Constants numbers = constants(inputs);
  std::vector<Phase> phases;
  phases.reserve(phases_.size());
  for (const Phase& phase : phases_) phases.push_back(phase.at(inputs, numbers));
  if (skilled_ && Steering(numbers).useful_brakes(0) > kMaxBrakes) {
    throw InputError(driver_location_,
                     "this driver could brake over {} times for one obstacle; lower "
                     "`keys_per_second` or raise `side_acceleration`",
                     readable(kMaxBrakes));
  }
  return Course(numbers, std::move(phases), skilled_, band(inputs));
}

std::optional<Course> Race::course_for(Inputs inputs, const Query& query) const {
  if (!band(inputs) && !phases_.empty() && find_own(query, kInBand) != nullptr) {
    throw InputError(location_, "the metric `in_band` needs a band, such as `band = [300, 450]`");
  }
  return course(inputs);
}

Vocabulary Race::vocabulary() const {
  if (script_) return script_vocabulary();
  return phases_.empty() ? common_vocabulary() : course_vocabulary();
}

std::unique_ptr<Rules> Race::rules(const Point& /*point*/) const {
  throw TooLarge("a race has no graph of states");
}

std::vector<std::string> Race::describe(Inputs inputs) const {
  const Constants c = constants(inputs);
  const Steering steering(c);
  std::vector<std::string> lines{
      fmt::format("race from {} p/s; an energy ball adds {} and an obstacle takes {}, so {} to 1 "
                  "breaks even",
                  readable(c.speed), percent(c.boost), percent(c.penalty),
                  readable(c.break_even_ratio())),
      fmt::format("critical speed {} p/s ({} m/s), or {} p/s by steering alone",
                  readable(steering.critical_speed()),
                  readable(steering.critical_speed() * c.metres_per_pixel),
                  readable(steering.steering_speed()))};
  if (script_) lines.push_back(script_->describe(inputs));
  const std::optional<Course> laid = course(inputs);
  if (!laid) return lines;
  lines.push_back(fmt::format("a full tank lasts {} km", readable(c.range_km)));
  lines.push_back(describe_driver(*laid));
  bool reached = true;
  std::size_t number = 0;
  for (const Phase& phase : laid->phases()) {
    lines.push_back(fmt::format("phase {}{}: {}", ++number, reached ? "" : " (never reached)",
                                phase.describe()));
    reached = reached && phase.until.constant() != 0;
  }
  return lines;
}

std::optional<std::string> Race::caveat(Inputs /*inputs*/) const {
  if (!slips_unused_) return std::nullopt;
  return "`slip` changes nothing for the passive driver; add `driver = \"skilled\"`.";
}

ModelKeys race_keys() {
  ModelKeys race{.real_keys = {"spacing", "spread", "energy", "obstacle"},
                 .constants = ConstantsSpec::defaults()};
  for (const auto& [key, usual] : race.constants) race.keys.push_back(key);
  race.keys.insert(race.keys.end(), {"keys", "phase", "driver", "band"});
  return race;
}

}  // namespace oddsmith::race
