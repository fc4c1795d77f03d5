#include "models/prism/property.h"

#include <algorithm>

namespace oddsmith::prism {
namespace {

using Measure = Property::Measure;

class PropertyParser {
 public:
  PropertyParser(LexemeReader& reader, const ModelFile& model, Property& property)
      : reader_(reader), model_(model), property_(property) {}

  void parse() {
    if (reader_.accept("filter")) {
      reader_.expect("(");
      property_.filter_maximizes = reader_.accept("max");
      if (!property_.filter_maximizes && !reader_.accept("min")) reader_.refuse("`min` or `max`");
      reader_.expect(",");
      query();
      if (property_.threshold) reader_.refuse("a number, not a yes or no, to filter");
      property_.filter =
          reader_.accept(",") ? parse_state_expr(reader_) : literal_of(ValueType::kBool, 1);
      reader_.expect(")");
    } else {
      query();
    }
    if (!reader_.at_end()) reader_.refuse("the end of the property");
  }

 private:
  void query() {
    const std::string_view word = reader_.peek().text;
    std::string_view direction = word.substr(std::min<std::size_t>(word.size(), 1));
    if (word.find_first_of("PRST") != 0 ||
        !(direction.empty() || direction == "min" || direction == "max")) {
      reader_.refuse("`P`, `R`, `T` or `S`");
    }
    const Location location = reader_.next().location;
    if (word[0] == 'R') property_.rewards = reward_structure(location);
    if (reader_.peek().text == "min" || reader_.peek().text == "max")
      direction = reader_.next().text;
    threshold();
    property_.maximize = direction.empty() && property_.threshold ? !property_.threshold->is_least
                                                                  : direction == "max";
    reader_.expect("[");
    if (word[0] == 'P') {
      path();
    } else if (word[0] == 'S') {
      property_.measure = Measure::kSteadyState;
      property_.target = parse_state_expr(reader_);
    } else {
      reward_query();
    }
    reader_.expect("]");
    if (!model_.is_mdp) return;
    if (property_.measure >= Measure::kSteadyState)
      throw InputError(location, "`S` needs a `dtmc`");
    if (direction.empty() && !property_.threshold)
      throw InputError(location, "an `mdp` needs `{0}min` or `{0}max`", word[0]);
  }

  std::size_t reward_structure(const Location& location) {
    std::size_t position = 0;
    if (reader_.accept("{")) {
      if (reader_.peek().kind == Lexeme::Kind::kNumber) {
        const double number = parse_sum(reader_)->value;
        position = static_cast<std::size_t>(std::min(number, 1e9)) - 1;
      } else {
        position = std::ranges::find(model_.rewards, reader_.quoted(), &RewardStructure::name) -
                   model_.rewards.begin();
      }
      reader_.expect("}");
    }
    if (position >= model_.rewards.size())
      throw InputError(location, "the model has no such `rewards`");
    return position;
  }

  /// One of the four signs of order, if it comes next.
  std::optional<Property::Threshold> comparison() {
    const std::string_view sign = reader_.peek().text;
    if (sign != "<" && sign != "<=" && sign != ">" && sign != ">=") return std::nullopt;
    reader_.next();
    return {{sign[0] == '>', sign.size() == 1, parse_sum(reader_)}};
  }

  void threshold() {
    property_.threshold = comparison();
    if (property_.threshold) return;
    if (!reader_.accept("=") || !reader_.accept("?"))
      reader_.refuse("`=?`, or a bound such as `>=1`");
  }

  void path() {
    const bool is_eventually = reader_.accept("F");
    if (reader_.peek().text == "G" || reader_.peek().text == "X")
      reader_.refuse("a path with one `F` or `U`");
    if (!is_eventually) {
      property_.holding = parse_state_expr(reader_);
      reader_.expect("U");
    }
    step_bounds();
    property_.target = parse_state_expr(reader_);
  }

  void step_bounds() {
    if (const auto bound = comparison()) {
      const StateExpr more = literal_of(ValueType::kInt, !bound->is_strict ? 0
                                                         : bound->is_least ? 1
                                                                           : -1);
      (bound->is_least ? property_.first_step : property_.last_step) =
          node_of(Operator::kAdd, {bound->value, more}, bound->value->location);
    } else if (reader_.accept("=")) {
      property_.first_step = property_.last_step = parse_sum(reader_);
    } else if (reader_.accept("[")) {
      property_.first_step = parse_sum(reader_);
      reader_.expect(",");
      property_.last_step = parse_sum(reader_);
      reader_.expect("]");
    }
  }

  void reward_query() {
    if (reader_.accept("F")) {
      property_.measure = Measure::kReward;
      property_.target = parse_state_expr(reader_);
    } else if (reader_.accept("S")) {
      property_.measure = Measure::kRewardRate;
    } else {
      if (!reader_.accept("C") || !reader_.accept("<=")) reader_.refuse("`F`, `C<=k` or `S`");
      property_.measure = Measure::kCumulative;
      property_.last_step = parse_sum(reader_);
    }
  }

  LexemeReader& reader_;
  const ModelFile& model_;
  Property& property_;
};

/// A property ends at a semicolon, or at the end of a line unless a bracket or a sign leads on.
std::size_t statement_length(std::span<const Lexeme> lexemes) {
  int depth = 0;
  for (std::size_t i = 0; i + 1 < lexemes.size(); ++i) {
    const Lexeme &here = lexemes[i], &next = lexemes[i + 1];
    if (here.text == ";") return i + 1;
    const bool closes = here.text.find_first_of(")]}") == 0;
    depth += closes ? -1 : here.text.find_first_of("([{") == 0 ? 1 : 0;
    const bool leads_on = (here.kind == Lexeme::Kind::kSign && !closes) ||
                          (next.kind == Lexeme::Kind::kSign && next.text.find_first_of("(!") != 0);
    if (depth <= 0 && !leads_on && next.location.line > here.location.line) return i + 1;
  }
  return lexemes.size();
}

Property property_of(std::span<const Lexeme> lexemes, const ModelFile& model, std::size_t number) {
  Property property{.name = fmt::format("property_{}", number), .location = lexemes[0].location};
  if (lexemes.size() > 2 && lexemes[0].kind == Lexeme::Kind::kQuoted && lexemes[1].text == ":") {
    property.name = LexemeReader(lexemes, {}).quoted();
    lexemes = lexemes.subspan(2);
  }
  for (std::size_t i = 0; i < lexemes.size(); ++i) {
    if (i > 0 && lexemes[i - 1].text.end() != lexemes[i].text.begin()) property.text += ' ';
    property.text += lexemes[i].text;
  }
  try {
    LexemeReader reader(lexemes, property.location);
    PropertyParser(reader, model, property).parse();
  } catch (const InputError& error) {
    property.refusal = error;
  }
  return property;
}

}  // namespace

std::vector<Property> parse_properties(std::string_view source, const Location& file,
                                       ModelFile& model) {
  const std::vector<Lexeme> lexemes = lexemes_of(source, file);
  std::vector<Property> properties;
  for (std::span rest(lexemes); !rest.empty();) {
    std::span statement = rest.first(statement_length(rest));
    rest = rest.subspan(statement.size());
    LexemeReader reader(statement, file);
    if (parse_definition(reader, model)) continue;
    if (statement.back().text == ";") statement = statement.first(statement.size() - 1);
    if (!statement.empty())
      properties.push_back(property_of(statement, model, properties.size() + 1));
  }
  return properties;
}

}  // namespace oddsmith::prism
