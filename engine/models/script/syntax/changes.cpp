#include "models/script/syntax/changes.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/override.h"
#include "base/text.h"
#include "models/script/limits.h"
#include "models/script/syntax/library_effects.h"

namespace oddsmith::script {
namespace {

/// A call that lies deeper in the syntax is put off, to spare the stack.
constexpr std::size_t kDeepestCall = 400;

/// The key of an item, if the code shows it.
std::string written_key(const SyntaxNode& key) { return key.is(Syntax::kText) ? key.text : ""; }

class ChangeFinder {
 public:
  ChangeFinder(const SyntaxNode& game, const Location& origin) : game_(game), origin_(origin) {}

  NameChanges changed_by(const SyntaxNode& statement) {
    heap_.begin_statement();
    frame_numbers_.clear();
    changes_ = {.bound = bound_names(statement)};
    changed_.clear();
    const bool was_played = is_played_;
    Objects value;
    do {
      heap_.grew = false;
      is_played_ = was_played;
      ++round_;
      value = read(statement, 0);
      while (!put_off_.empty()) {
        const std::uint32_t frame = put_off_.back();
        put_off_.pop_back();
        read((*frames_[frame].code)[1], frame);
      }
    } while (heap_.grew);
    if (statement.is(Syntax::kAssign) && statement[0].is(Syntax::kName))
      frames_[0].variables[statement[0].text] = value;
    for (const auto& [object, at] : changed_) {
      if (is_among(heap_[object].path, "|globals|locals|vars|")) changes_.bound.emplace(kAnyName);
      for (const std::string& name : heap_.owners({object})) changes_.mutated.emplace(name, at);
    }
    return std::move(changes_);
  }

 private:
  using Kind = AbstractObject::Kind;

  /// The variables of all calls of a function during one statement. The first is the top level's.
  struct Frame {
    const SyntaxNode* code = nullptr;
    std::uint32_t outer = 0;
    Identifiers locals;
    std::map<std::string, Objects, std::less<>> variables;
    Objects result;
    std::size_t round = 0;  ///< In which it was last read.
  };

  std::uint32_t frame_of(const SyntaxNode& code, std::uint32_t outer) {
    const auto [entry, is_new] =
        frame_numbers_.try_emplace({&code, outer}, static_cast<std::uint32_t>(frames_.size()));
    if (is_new) {
      frames_.push_back({&code, outer, local_names(code)});
    }
    return entry->second;
  }

  std::uint32_t home_of(const std::string& name, std::uint32_t frame) const {
    while (frame != 0 && !frames_[frame].locals.contains(name)) frame = frames_[frame].outer;
    return frame;
  }

  void change(const Objects& objects, const SyntaxNode& node) {
    for (const ObjectId object : objects) {
      if (heap_[object].kind <= Kind::kOpaque) changed_.emplace(object, node.at);
    }
  }

  Objects read_name(const SyntaxNode& name, std::uint32_t frame) {
    const std::uint32_t home = home_of(name.text, frame);
    const auto found = frames_[home].variables.find(name.text);
    if (found == frames_[home].variables.end())
      return home == 0 ? Objects{heap_.make(Kind::kLibrary, name, name.text)} : Objects();
    for (const ObjectId object : found->second) {
      if (home == 0 && !is_played_ && heap_[object].is_volatile) change({object}, name);
    }
    heap_.work += found->second.size();
    return found->second;
  }

  void bind(const std::string& name, const Objects& value, std::uint32_t frame) {
    const std::uint32_t home = home_of(name, frame);
    heap_.add(frames_[home].variables[name], value);
    if (home != 0) return;
    changes_.bound.insert(name);
    for (const ObjectId object : value) heap_[object].names.insert(name);
  }

  void assign(const SyntaxNode& target, const Objects& value, std::uint32_t frame) {
    if (target.is(Syntax::kName)) return bind(target.text, value, frame);
    if (target.is(Syntax::kIndex) || target.is(Syntax::kAttribute)) {
      const Objects containers = read(target[0], frame);
      const bool is_index = target.is(Syntax::kIndex);
      if (is_index) read(target[1], frame);
      change(containers, target);
      heap_.store(containers, is_index ? written_key(target[1]) : target.text,
                  is_index && target[1].is(Syntax::kSlice) ? heap_.iterated(value) : value);
      for (const ObjectId object : containers) {
        if (heap_[object].kind == Kind::kLibrary && !is_index)
          changes_.bound.merge(free_names(target[0]));
      }
      return;
    }
    const bool has_places = !target.has_child(Syntax::kStar);
    for (std::size_t i = 0; i < target.size(); ++i) {
      const Objects item = heap_.load(value, has_places ? std::to_string(i) : "");
      const bool is_rest = target[i].is(Syntax::kStar);
      assign(is_rest ? target[i][0] : target[i],
             is_rest ? heap_.holding(Kind::kList, target[i], item) : item, frame);
    }
  }

  /// `site` is shared by the rows of a table, which then make one object.
  Objects read_display(const SyntaxNode& node, const SyntaxNode& site, std::uint32_t frame) {
    const Kind kind = node.is(Syntax::kDict)    ? Kind::kDict
                      : node.is(Syntax::kTuple) ? Kind::kTuple
                                                : Kind::kList;
    Objects made{heap_.make(kind, site)};
    bool has_places = kind == Kind::kTuple;
    for (std::size_t i = 0; i < node.size(); ++i) {
      const SyntaxNode& item = node[i];
      const bool spreads = item.is(Syntax::kStar) || item.is(Syntax::kDoubleStar);
      has_places = has_places && !spreads;
      if (item.is(Syntax::kPair)) {
        read(item[0], frame);
        heap_.store(made, written_key(item[0]), read(item[1], frame));
      } else if (kind == Kind::kList && item.kind >= Syntax::kTuple && item.kind <= Syntax::kDict) {
        heap_.store(made, "", read_display(item, site.size() > 0 ? site[0] : item, frame));
      } else {
        heap_.store(made, has_places ? std::to_string(i) : "",
                    spreads ? heap_.load(read(item[0], frame)) : read(item, frame));
      }
    }
    return made;
  }

  Objects read_comprehension(const SyntaxNode& node, std::uint32_t outer) {
    const std::uint32_t frame = frame_of(node, outer);
    for (const SyntaxNode& clause : std::span(node.children).subspan(1)) read(clause, frame);
    const bool is_dict = node[0].is(Syntax::kPair), is_lazy = node.text == "generator";
    if (is_dict) read(node[0][0], frame);
    Objects made = heap_.holding(is_dict   ? Kind::kDict
                                 : is_lazy ? Kind::kIterator
                                           : Kind::kList,
                                 node, read(is_dict ? node[0][1] : node[0], frame));
    heap_[*made.begin()].is_volatile = is_lazy;
    return made;
  }

  Objects read_attribute(const SyntaxNode& node, std::uint32_t frame) {
    Objects found, owners;
    for (const ObjectId object : read(node[0], frame)) {
      const AbstractObject& owner = heap_[object];
      if (owner.kind != Kind::kLibrary) {
        owners.insert(object);
      } else if (std::ranges::count(owner.path, '.') < 4) {
        found.insert(heap_.make(Kind::kLibrary, node, owner.path + "." + node.text));
      }
    }
    found.merge(heap_.holding(Kind::kMethod, node, owners));
    std::erase_if(owners, [&](ObjectId one) { return heap_[one].kind < Kind::kOpaque; });
    return either(found, heap_.load(owners, node.text));
  }

  Objects define(const SyntaxNode& node, std::uint32_t frame) {
    const bool is_class = node.is(Syntax::kClass);
    const ObjectId made = heap_.make(is_class ? Kind::kClass : Kind::kFunction, node);
    heap_[made].frame = frame;
    Objects value{made};
    if (is_class) {
      const std::uint32_t inner = frame_of(node, frame);
      for (const SyntaxNode& part : node.children)
        heap_.store(value, "", heap_.load(read(part, inner)));
      for (const auto& [name, member] : frames_[inner].variables) heap_.store(value, name, member);
    } else {
      for (const SyntaxNode& parameter : node[0].children)
        heap_.store(value, parameter.text, read(parameter[0], frame));
      for (const SyntaxNode& decorator : std::span(node.children).subspan(2))
        value.merge(call(read(decorator, frame), decorator, {.by_position = {{made}}}));
    }
    if (!node.is(Syntax::kLambda)) bind(node.text, value, frame);
    return value;
  }

  Objects read_call(const SyntaxNode& node, std::uint32_t frame) {
    const Objects callees = read(node[0], frame);
    AbstractArguments arguments;
    bool has_places = true;
    for (const SyntaxNode& argument : std::span(node.children).subspan(1)) {
      const bool spreads = argument.is(Syntax::kStar) || argument.is(Syntax::kDoubleStar);
      has_places = has_places && !spreads;
      if (argument.is(Syntax::kKeyword)) {
        arguments.by_keyword[argument.text] = read(argument[0], frame);
      } else if (has_places) {
        arguments.by_position.push_back(read(argument, frame));
      } else {
        arguments.unplaced.merge(spreads ? heap_.load(read(argument[0], frame))
                                         : read(argument, frame));
      }
    }
    return call(callees, node, arguments);
  }

  Objects call(const Objects& callees, const SyntaxNode& node, const AbstractArguments& arguments) {
    Objects result;
    for (const ObjectId callee : callees) {
      // A callback may be handed on to itself.
      if (!calling_.emplace(callee, &node).second) continue;
      const Kind kind = heap_[callee].kind;
      const std::string path = heap_[callee].path;
      if (kind == Kind::kFunction) result.merge(call_function(callee, node, arguments));
      if (kind == Kind::kMethod) result.merge(call_method(callee, node, arguments));
      if (kind == Kind::kClass) result.merge(instantiate(callee, node, arguments));
      if (path == "exec") changes_.bound.emplace(kAnyName);
      if (kind == Kind::kLibrary && is_among(path, "|globals|locals|vars|")) {
        result.insert(heap_.make(Kind::kOpaque, node, path));
      } else if (kind == Kind::kLibrary) {
        result.merge(apply(function_effects(heap_, node, path, arguments), node));
      }
      calling_.erase({callee, &node});
    }
    return result;
  }

  Objects apply(const LibraryEffects& effects, const SyntaxNode& node) {
    change(effects.changed, node);
    if (!is_played_) change(effects.doubted, node);
    heap_.store(effects.collector, "", call(effects.called, node, {.unplaced = effects.passed}));
    return effects.result;
  }

  Objects call_function(ObjectId function, const SyntaxNode& node,
                        const AbstractArguments& arguments) {
    const SyntaxNode& code = *heap_[function].node;
    if (&code == &game_) {
      is_played_ = true;
      Objects result{heap_.make(Kind::kOpaque, node)};
      heap_.store(result, "", result);
      return result;
    }
    const std::uint32_t frame = frame_of(code, heap_[function].frame);
    for (std::size_t i = 0; i < code[0].size(); ++i) {
      const SyntaxNode& parameter = code[0][i];
      const auto passing = static_cast<Passing>(parameter.integer);
      const auto named = arguments.by_keyword.find(parameter.text);
      bind(parameter.text,
           passing >= Passing::kRest ? heap_.holding(Kind::kOpaque, parameter, arguments.all())
           : named != arguments.by_keyword.end() ? named->second
           : i < arguments.by_position.size()
               ? arguments.by_position[i]
               : either(arguments.unplaced, heap_.load({function}, parameter.text)),
           frame);
    }
    if (std::exchange(frames_[frame].round, round_) != round_) {
      if (depth_ < kDeepestCall) {
        read(code[1], frame);
      } else {
        put_off_.push_back(frame);
      }
    }
    return frames_[frame].result;
  }

  /// Calls the functions among `members` as methods of `self`.
  Objects call_on(const Objects& self, Objects members, const SyntaxNode& node,
                  AbstractArguments arguments) {
    std::erase_if(members, [&](ObjectId one) { return heap_[one].kind != Kind::kFunction; });
    arguments.by_position.insert(arguments.by_position.begin(), self);
    return call(members, node, arguments);
  }

  Objects call_method(ObjectId method, const SyntaxNode& node, const AbstractArguments& arguments) {
    const std::string& name = heap_[method].node->text;
    const Objects owners = heap_.load({method});
    const Objects members = heap_.load(heap_.load(owners, "__class__"), name);
    return either(call_on(owners, members, node, arguments),
                  apply(method_effects(heap_, node, name, owners, arguments), node));
  }

  Objects instantiate(ObjectId type, const SyntaxNode& node, const AbstractArguments& arguments) {
    Objects self{heap_.make(Kind::kOpaque, node)};
    heap_.store(self, "__class__", {type});
    const Objects initializers = heap_.load({type}, "__init__");
    if (initializers.empty()) heap_.store(self, "", arguments.all());
    call_on(self, initializers, node, arguments);
    return self;
  }

  void read_augmented(const SyntaxNode& node, std::uint32_t frame) {
    const Objects before = read(node[0], frame), operand = read(node[1], frame);
    Objects containers = before;
    std::erase_if(containers, [&](ObjectId one) {
      return heap_[one].kind > Kind::kDict &&
             (heap_[one].kind != Kind::kOpaque || !node[1].is(Syntax::kList));
    });
    change(containers, node);
    heap_.store(containers, "", heap_.load(operand));
    Objects tuples = either(before, operand);
    std::erase_if(tuples, [&](ObjectId one) { return heap_[one].kind != Kind::kTuple; });
    assign(node[0], copy_of(heap_, node, tuples), frame);
  }

  Objects read(const SyntaxNode& node, std::uint32_t frame) {
    if (++heap_.work > kMaxChangeWork) {
      throw InputError(locate(origin_, node.at),
                       "following the top level of the script takes more than the limit of {} "
                       "steps; shorten it",
                       with_commas(kMaxChangeWork));
    }
    const Override<std::size_t> deeper(depth_, depth_ + 1);
    return read_by_kind(node, frame);
  }

  Objects read_children(const SyntaxNode& node, std::uint32_t frame, std::size_t first = 0) {
    Objects values;
    for (const SyntaxNode& child : std::span(node.children).subspan(first))
      values.merge(read(child, frame));
    return values;
  }

  Objects read_index(const SyntaxNode& node, std::uint32_t frame) {
    const Objects containers = read(node[0], frame);
    read(node[1], frame);
    if (node[1].is(Syntax::kSlice)) return copy_of(heap_, node, containers);
    Objects items;
    for (const ObjectId one : containers) {
      const bool is_place =
          heap_[one].kind == Kind::kTuple && node[1].is(Syntax::kInt) && node[1].integer >= 0;
      items.merge(
          heap_.load({one}, is_place ? std::to_string(node[1].integer) : written_key(node[1])));
    }
    return items;
  }

  Objects read_by_kind(const SyntaxNode& node, std::uint32_t frame) {
    switch (node.kind) {
        // clang-format off
      case Syntax::kName: return read_name(node, frame);
      case Syntax::kTuple: case Syntax::kList: case Syntax::kSet: case Syntax::kDict: return read_display(node, node, frame);
      case Syntax::kComprehension: return read_comprehension(node, frame);
      case Syntax::kAttribute: return read_attribute(node, frame);
      case Syntax::kIndex: return read_index(node, frame);
      case Syntax::kCall: return read_call(node, frame);
      case Syntax::kLambda: case Syntax::kFunction: case Syntax::kClass: return define(node, frame);
      case Syntax::kBinary: return copy_of(heap_, node, read_children(node, frame));
      case Syntax::kAnd: case Syntax::kOr: case Syntax::kUnsupported: return read_children(node, frame);
      case Syntax::kConditional: read(node[0], frame); return read_children(node, frame, 1);
      case Syntax::kAugmented: read_augmented(node, frame); return {};
      case Syntax::kDelete: assign(node[0], {}, frame); return {};
      case Syntax::kAlias: bind(node.text, {heap_.make(Kind::kLibrary, node, node[0].text)}, frame); return {};
        // clang-format on
      case Syntax::kAssign:
      case Syntax::kWalrus: {
        Objects value = read(node.children.back(), frame);
        for (std::size_t i = 0; i + 1 < node.size(); ++i) assign(node[i], value, frame);
        return value;
      }
      case Syntax::kFor:
      case Syntax::kForClause:
        assign(node[0], heap_.iterated(read(node[1], frame)), frame);
        read_children(node, frame, 2);
        return {};
      case Syntax::kMatch:
        for (const std::string& name : bound_names(node))
          bind(name, heap_.within(read(node[0], frame)), frame);
        break;
      case Syntax::kReturn:
        heap_.add(frames_[frame].result, read(node[0], frame));
        return {};
      default:
        break;
    }
    read_children(node, frame);
    return {};
  }

  const SyntaxNode& game_;
  const Location& origin_;
  PointsTo heap_;
  std::deque<Frame> frames_{1};
  bool is_played_ = false;
  std::size_t round_ = 0;
  std::size_t depth_ = 0;

  // Of the statement in hand:
  std::map<std::pair<const SyntaxNode*, std::uint32_t>, std::uint32_t> frame_numbers_;
  std::set<std::pair<ObjectId, const SyntaxNode*>> calling_;
  std::vector<std::uint32_t> put_off_;
  std::map<ObjectId, SourcePosition> changed_;
  NameChanges changes_;
};

}  // namespace

std::vector<NameChanges> find_changes(std::span<const SyntaxNode* const> statements,
                                      const SyntaxNode& game, const Location& origin) {
  ChangeFinder finder(game, origin);
  std::vector<NameChanges> changes;
  changes.reserve(statements.size());
  for (const SyntaxNode* statement : statements) changes.push_back(finder.changed_by(*statement));
  return changes;
}

}  // namespace oddsmith::script
