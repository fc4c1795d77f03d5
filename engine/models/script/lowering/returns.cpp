#include "models/script/lowering/returns.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "models/script/library/library.h"
#include "models/script/library/mappings.h"
#include "models/script/limits.h"
#include "models/script/syntax/names.h"

namespace oddsmith::script {
namespace {

void for_each_returned(const SyntaxNode& game,
                       const std::function<void(const SyntaxNode&)>& visit) {
  walk(game[1], [&](const SyntaxNode& node) {
    if (node.is(Syntax::kReturn)) visit(node[0]);
    return !node.is(Syntax::kFunction) && !node.is(Syntax::kLambda);
  });
}

/// The name of a tuple's entry: the first variable that any `return` has in that place.
std::vector<std::string> tuple_names(const SyntaxNode& game, std::size_t count) {
  std::vector<std::string> names(count);
  for_each_returned(game, [&](const SyntaxNode& value) {
    for (std::size_t i = 0; value.is(Syntax::kTuple) && value.size() == count && i < count; ++i) {
      if (names[i].empty() && value[i].is(Syntax::kName) &&
          std::ranges::count(names, value[i].text) == 0)
        names[i] = value[i].text;
    }
  });
  for (std::size_t i = 0; i < count; ++i) {
    if (names[i].empty()) names[i] = fmt::format("result_{}", i);
  }
  return names;
}

/// Text as part of a metric's name: `player 1` gives `end_player_1`.
std::string as_metric_word(std::string text) {
  for (char& c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 && std::isalnum(byte) == 0) c = '_';
  }
  return text.empty() ? "_" : text;
}

/// The statements for one `return`.
class GameEnd {
 public:
  GameEnd(Emitter& out, Measured& measured) : out_(out), measured_(measured) {}

  void add(const std::string& name, const Operand& value) {
    if (!given_.insert(name).second)
      out_.types.refuse(fmt::format("two entries are called {}", ticked(name)));
    if (given_.size() > kMaxEntries)
      out_.types.refuse(
          fmt::format("more than {} entries are returned; return a list", kMaxEntries));
    if (value.type.may_be(kTextKind) && (name == "end" || !value.type.may_be(kNumberKinds)))
      return set_ending(name, value);
    if (value.type.may_be(kNumberKinds) || value.type.is(kNoneKind)) return add_number(name, value);
    if (out_.types.is_mapping(value.type)) return add_entries(name + "_", value);
    const std::size_t series = position(measured_.series, name);
    series_given_.insert(name);
    out_.act(
        Action::kSeries,
        {real_list(out_, value, name, fmt::format("the series {} needs numbers", ticked(name)))},
        series);
  }

  void add_entries(const std::string& prefix, const Operand& dict) {
    const auto level = out_.descend();
    const Container known = out_.types[dict.type];
    if (known.element.may_be(~kTextKind)) {
      out_.types.refuse(
          "the keys of a returned dict must be text, since they name metrics; return a list to "
          "measure by number");
    }
    std::vector<std::pair<std::uint32_t, Kinds>> entries = known.kinds_by_key;
    for (std::size_t i = 0; known.keys && i < known.keys->size(); ++i)
      entries.emplace_back((*known.keys)[i], known.fields[i].kinds);
    for (const auto& [key, kinds] : entries) {
      const std::string& text = out_.types.text(key);
      const Operand value = value_or(out_, dict, text_operand(out_.types, text), [&] {
        if (known.shell == Shell::kDict) lacks(text);
        return integer(0);
      });
      // All the values of a dict with any keys have one type, of which each entry takes its part.
      const Kinds own = kinds | (known.shell == Shell::kDict ? 0 : kIntKind);
      const bool is_bool = own == kBoolKind;
      const Operand part = out_.expect(value, own | ((own & kWholeKinds) != 0 ? kWholeKinds : 0),
                                       "each entry must be of one kind");
      add(prefix + as_metric_word(text), is_bool ? boolean(part.number()) : part);
    }
  }

  [[noreturn]] void finish() {
    for (const Measured::Number& number : measured_.numbers) {
      if (!numbers_given_.contains(number.name)) lacks(number.name);
    }
    for (const std::string& series : measured_.series) {
      if (!series_given_.contains(series)) lacks(series);
    }
    if (!ending_ && !measured_.endings.empty()) lacks("end");
    out_.act(Action::kFinish, {ending_ ? ending_ : int_literal(0)});
    throw DeadEnd();
  }

 private:
  [[noreturn]] void lacks(const std::string& name) {
    out_.fail(
        fmt::format("this game does not return {} as others do; every `return` must give the "
                    "same entries, as in `{{\"score\": 0, \"end\": \"bust\"}}`",
                    ticked(name)));
  }

  std::size_t position(std::vector<std::string>& names, const std::string& name) {
    const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (place < names.size()) return place;
    if (place == kMaxEntries)
      out_.types.refuse(fmt::format("there are more than {} endings; return numbers", kMaxEntries));
    names.push_back(name);
    out_.types.note_growth();
    return place;
  }

  void set_ending(const std::string& name, const Operand& value) {
    if (ending_)
      out_.types.refuse(fmt::format(
          "{} is a second entry with text, but a game has one ending; return a bool or a number",
          ticked(name)));
    const Operand text = out_.expect(value, kTextKind, "an ending must be text in every game");
    std::set<std::string> words;
    for (const std::uint32_t id : text.type.texts) {
      const std::string word = as_metric_word(out_.types.text(id));
      if (!words.insert(word).second)
        out_.types.refuse(
            fmt::format("two endings would both be called `end_{}`; name them in letters", word));
      position(measured_.endings, word);
    }
    ending_ = out_.share(for_each_text(out_, text, [&](const std::string& each) {
                           return integer(static_cast<std::int64_t>(
                               position(measured_.endings, as_metric_word(each))));
                         }).number());
  }

  void add_number(const std::string& name, const Operand& value) {
    const Operand number = out_.expect(
        value, kNumberKinds, fmt::format("the returned {} must be a number", ticked(name)));
    auto entry = std::ranges::find(measured_.numbers, name, &Measured::Number::name);
    if (entry == measured_.numbers.end()) {
      entry = measured_.numbers.insert(entry, {name});
      out_.types.note_growth();
    }
    numbers_given_.insert(name);
    entry->is_bool = entry->is_bool && number.type.is(kBoolKind);
    out_.act(Action::kCount, {as_real(number.number())},
             static_cast<std::size_t>(entry - measured_.numbers.begin()) + 1);
  }

  Emitter& out_;
  Measured& measured_;
  std::set<std::string> given_;
  std::set<std::string> numbers_given_;
  std::set<std::string> series_given_;
  Expression ending_;
};

void add_written_endings(const SyntaxNode& value, std::vector<std::string>& endings) {
  if (value.is(Syntax::kText)) {
    const std::string word = as_metric_word(value.text);
    if (std::ranges::count(endings, word) == 0 && endings.size() < kMaxEntries)
      endings.push_back(word);
  }
  if (value.is(Syntax::kIndex) && (value[0].is(Syntax::kList) || value[0].is(Syntax::kTuple)))
    add_written_endings(value[0], endings);
  const bool is_choice = value.is(Syntax::kConditional) || value.is(Syntax::kPair);
  if (!is_choice && !value.is(Syntax::kDict) && !value.is(Syntax::kTuple) &&
      !value.is(Syntax::kList))
    return;
  for (std::size_t i = is_choice ? 1 : 0; i < value.size(); ++i)
    add_written_endings(value[i], endings);
}

}  // namespace

std::vector<std::string> written_endings(const SyntaxNode& game) {
  std::vector<std::string> endings;
  for_each_returned(game, [&](const SyntaxNode& value) { add_written_endings(value, endings); });
  return endings;
}

void finish_game(Emitter& out, const SyntaxNode& game, const Operand& value, Measured& measured) {
  out.dispatch(storable(out, value), [&](const Operand& one) -> Operand {
    GameEnd end(out, measured);
    if (one.type.is(kNoneKind))
      out.fail("the game ends here without returning anything; `return` what is to be measured");
    if (one.type.is(kTupleKind)) {
      const std::vector<Operand> items = items_of(one);
      const std::vector<std::string> names = tuple_names(game, items.size());
      for (std::size_t i = 0; i < items.size(); ++i) end.add(names[i], items[i]);
    } else if (out.types.is_mapping(one.type)) {
      end.add_entries("", out.share(one));
    } else {
      end.add("result", one);
    }
    end.finish();
  });
  throw DeadEnd();
}

}  // namespace oddsmith::script
