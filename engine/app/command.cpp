#include "app/command.h"

#include "base/text.h"
#include "evaluate/study.h"
#include "input/config/toml.h"
#include "results/store/stored_config.h"

namespace oddsmith {
namespace {

Location location_of(std::string_view option) { return Location::of(fmt::format("--{}", option)); }

template <typename Number>
std::optional<Number> positive(const Arguments& arguments, std::string_view option,
                               std::string_view wanted) {
  const std::optional<std::string> text = arguments.text(option);
  if (!text) return std::nullopt;
  const std::optional<Number> number = parse_number<Number>(*text);
  if (number && *number > 0 && std::isfinite(*number)) return number;
  throw InputError(location_of(option), "{} is not {}", ticked(*text), wanted);
}

}  // namespace

std::optional<std::string> Arguments::text(std::string_view option) const {
  const std::vector<std::string> values = all(option);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::vector<std::string> Arguments::all(std::string_view option) const {
  const auto found = options.find(option);
  return found == options.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::uint64_t> Arguments::count(std::string_view option) const {
  return positive<std::uint64_t>(*this, option, "a whole number of 1 or more");
}

std::optional<double> Arguments::amount(std::string_view option) const {
  return positive<double>(*this, option, "a number above 0");
}

std::string_view Arguments::choice(std::string_view option,
                                   std::initializer_list<std::string_view> choices) const {
  const std::optional<std::string> given = text(option);
  if (!given) return *choices.begin();
  Value value = Value::of_text(*given, location_of(option));
  value.key = option;
  return choices.begin()[value.as_choice(choices)];
}

Config config_of(const Arguments& arguments) {
  const std::string& source = arguments.operand.value();
  Config config;
  // By its name too, so that a result that is absent or unfinished is refused as a result.
  if (is_hdf5_file(source) || source.ends_with(".h5")) {
    StoredConfig stored = read_stored_config(source);
    config = parse_config(std::move(stored.text), source, std::move(stored.tables));
  } else if (source == "-" && !std::filesystem::exists(source)) {
    config = parse_config(read_file("/dev/stdin", kMaxConfigBytes, "a config", Location::of("-")),
                          "config");
  } else {
    config = load_config(source);
  }
  for (const std::string& assignment : arguments.all("set")) apply_setting(config, assignment);
  return config;
}

}  // namespace oddsmith
