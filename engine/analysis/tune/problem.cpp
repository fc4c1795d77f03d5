#include "analysis/tune/problem.h"

#include <algorithm>

#include "base/text.h"

namespace oddsmith::tune {
namespace {

constexpr std::size_t kMaxNames = 24;
constexpr std::int64_t kMaxJumps = 100;
/// The study is shown both ends of so many ranges, to see whether all of them can be solved
/// exactly.
constexpr std::size_t kRangesProbed = 4;

bool is_layout(const Value& entry) {
  return entry.key == "jumps" && entry.type != Value::Type::kList;
}

/// The entries of `vary`, but for those that `--set` holds.
std::vector<Value> varied_entries(const Config& config, const Value& vary,
                                  std::vector<std::string>& notes) {
  if (vary.as_table().empty() || vary.items.size() > kMaxNames) {
    throw InputError(vary.location,
                     "`vary` needs from 1 to the limit of {} names, such as {{ c = {{ from = 0, to "
                     "= 1 }} }}",
                     kMaxNames);
  }
  std::vector<Value> entries;
  for (const Value& entry : vary.items) {
    if (const Value* axis = config.section("sweep").find(entry.key)) {
      throw InputError(entry.key_location, "{} is both varied here and swept at {}; keep one",
                       ticked(entry.key), axis->key_location.text());
    }
    if (is_layout(entry) || std::ranges::count(config.set_parameters, entry.key) == 0) {
      entries.push_back(entry);
    } else {
      notes.push_back(fmt::format("{} is held by --set, and not varied.", ticked(entry.key)));
    }
  }
  if (entries.empty()) throw InputError(vary.location, "--set holds every name that is to vary");
  return entries;
}

std::vector<Axis> named_axes(const Space& space) {
  std::vector<Axis> axes;
  for (std::size_t d = 0; d < space.named_count(); ++d) {
    const Dimension& one = space.dimensions[d];
    std::vector<Value> values = one.is_number() ? std::vector{one.setting(one.high)} : one.choices;
    if (one.is_number() && d < kRangesProbed && one.low < one.high)
      values.push_back(one.setting(one.low));
    axes.push_back(list_axis(one.name, one.location, std::move(values)));
  }
  return axes;
}

void note_held_axes(std::span<const Axis> axes, std::vector<std::string>& notes) {
  std::vector<std::string> held;
  for (const Axis& axis : axes) held.push_back(printable(axis.describe(0)));
  if (held.empty()) return;
  notes.push_back(fmt::format("The sweep is held at its first point, {}; --set picks another.",
                              join(held, ", ")));
}

/// Reads `count`, or else `snakes` and `ladders`.
void count_jumps(const Value& entry, Scope& scope, std::int64_t most, Space& space) {
  entry.allow_only({"count", "snakes", "ladders"});
  const auto read = [&](std::string_view key, std::int64_t least) {
    const std::string what = fmt::format("`{}` (which the free cells limit too)", key);
    const std::int64_t count =
        scope.number_or(entry, key, 0, Use::kShape).whole({}, what, least, most);
    most -= count;
    space.jump_count += static_cast<std::size_t>(count);
  };
  if (entry.find("count") == nullptr) {
    read("snakes", 0);
    space.snake_count = space.jump_count;
    read("ladders", 0);
  } else if (entry.items.size() == 1) {
    read("count", 1);
  }
  if (space.jump_count > 0) return;
  throw InputError(entry.location,
                   "say how many jumps to place, with either {{ count = 10 }} or {{ snakes = 6, "
                   "ladders = 4 }}");
}

/// Moves the jumps that the board has, random ones included, into `space`, and adds those to find.
void add_jumps(const Value& entry, const ModelSweep& sweep, GameDefinition& game, Space& space) {
  const auto take_jumps = sweep.family().take_jumps;
  if (take_jumps == nullptr) {
    throw InputError(entry.key_location, "only a board has `jumps` to place");
  }
  if (entry.type != Value::Type::kTable) entry.refuse("the number of jumps, as in { count = 10 }");
  Scope scope(game.params, {}, *sweep.config().files);
  const JumpLayout board = take_jumps(game.model, scope);
  space.fixed_jumps.assign(board.fixed.begin(), board.fixed.end());
  const std::int64_t free_cells = board.goal - 1 - std::ssize(space.fixed_jumps);
  count_jumps(entry, scope, std::min(kMaxJumps, free_cells), space);
  const auto goal = static_cast<double>(board.goal);
  for (std::size_t j = 0; j < space.jump_count; ++j) {
    space.dimensions.push_back({fmt::format("searchedstart{}", j), entry.location, 1, goal - 1});
    space.dimensions.push_back({fmt::format("searchedend{}", j), entry.location, 0, goal});
  }
}

/// Makes the ends of the searched jumps inputs, which follow the named ones.
SharedSweep searched_sweep(const ModelSweep& sweep, GameDefinition game, const Space& space) {
  std::vector<Axis> axes = named_axes(space);
  if (space.jump_count == 0) return sweep.varied(std::move(game), std::move(axes));
  const Location& location = space.dimensions.back().location;
  Value jumps = Space{.fixed_jumps = space.fixed_jumps}.jumps_at({});
  Axis& ends = axes.emplace_back(Axis{.name = "searched jumps", .location = location, .size = 1});
  for (const Dimension& end : std::span(space.dimensions).subspan(space.named_count())) {
    if (ends.settings.size() % 2 == 0) jumps.items.push_back(Value::of_list({}, location));
    ends.settings.push_back({.name = end.name, .location = location, .numbers = {1}});
    jumps.items.back().items.push_back(Value::of_text(end.name, location));
  }
  game.model.set("jumps", std::move(jumps));
  return sweep.varied(std::move(game), std::move(axes));
}

}  // namespace

Problem read_problem(Config config, const std::stop_token& stop) {
  if (config.root.find("tune") == nullptr) {
    throw InputError(config.root.location,
                     "the config has no `[tune]` section to say what to `vary` and for which "
                     "`target`; `oddsmith init tune-pseudo-random` writes an example");
  }
  const Value& section = config.section("tune");
  section.allow_only({"vary", "target", "minimize", "maximize", "tolerance", "subject_to"});
  const Value& vary = section.require("vary", "{ c = { from = 0, to = 1 } }");
  std::vector<std::string> notes;
  const std::vector<Value> entries = varied_entries(config, vary, notes);
  // The bounds and the goal may read what `--set` gives, though the model does not.
  std::erase_if(config.set_parameters,
                [&](const std::string& name) { return mentions(section, name); });

  Space space;
  std::vector<std::string> names;
  Scope constants(config.section("params"), {}, *config.files);
  for (const Value& entry : entries) {
    if (is_layout(entry)) continue;
    space.dimensions.push_back(read_dimension(entry, constants));
    if (space.dimensions.back().is_number()) names.push_back(entry.key);
  }
  const ModelSweep sweep(config, named_axes(space));
  const std::span<const Axis> axes = sweep.grid().axes();
  note_held_axes(axes.first(axes.size() - space.named_count()), notes);
  GameDefinition game = sweep.game_at(0);
  const auto layout = std::ranges::find_if(entries, is_layout);
  if (layout != entries.end()) add_jumps(*layout, sweep, game, space);

  Scope scope(game.params, names, *config.files);
  Goal goal(section, scope);
  const SharedSweep searched = searched_sweep(sweep, game, space);
  MetricReader reader(searched, searched->analysis(), goal.readings(), stop);
  CHECK(reader.study().grid().input_names().size() == names.size() + 2 * space.jump_count);
  notes.insert(notes.end(), reader.study().caveats().begin(), reader.study().caveats().end());
  std::optional<MetricReader> screen;
  const std::vector<Reading> aim(goal.aim_readings().begin(), goal.aim_readings().end());
  if (space.jump_count > 0 && goal.target_count() > 0 && !reader.is_simulated() && !aim.empty() &&
      aim.size() < goal.readings().size()) {
    screen.emplace(searched, searched->analysis(), aim, stop);
  }
  return {std::move(game),   vary.location,     std::move(space), std::move(goal),
          std::move(reader), std::move(screen), std::move(notes)};
}

std::vector<Value> Problem::values_at(const Coordinates& place) const {
  Value values;
  for (std::size_t d = 0; d < space.named_count(); ++d) {
    const Dimension& dimension = space.dimensions[d];
    values.set(dimension.name, dimension.setting(place[d]));
  }
  if (space.jump_count > 0) values.set("jumps", space.jumps_at(place));
  return values.items;
}

GameDefinition Problem::game_at(const Coordinates& place) const {
  GameDefinition tuned = game;
  for (const Value& value : values_at(place)) reader.study().sweep()->fix(tuned, value.key, value);
  return tuned;
}

void Problem::add_point(const Coordinates& place, std::uint64_t number, Points& points) const {
  std::vector<double> inputs;
  inputs.reserve(place.size());
  std::uint64_t variant = 0;
  for (std::size_t d = 0; d < place.size(); ++d) {
    const Dimension& dimension = space.dimensions[d];
    if (dimension.is_number()) {
      inputs.push_back(dimension.value(place[d]));
    } else {
      variant = variant * dimension.choices.size() + static_cast<std::uint64_t>(place[d]);
    }
  }
  points.add(number, variant, inputs);
}

Terms Problem::terms_at(const MetricReader& source, Inputs inputs, const ResultBlock& block,
                        std::size_t row) const {
  std::vector<double> errors;
  for (std::size_t r = 0; source.is_simulated() && r < source.readings().size(); ++r) {
    errors.push_back(source.read(r, block, row).error);
  }
  return goal.terms(inputs, source.values(block, row), errors);
}

}  // namespace oddsmith::tune
