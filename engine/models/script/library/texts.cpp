#include <algorithm>

#include "models/script/library/library.h"

// A script's texts are all known when it is lowered, so a method is worked out for each of them.
namespace oddsmith::script {
namespace {

Operand has_affix(LibraryCall& call, const Operand& self) {
  const Operand affix = call.out.expect(call.only_argument(), kTextKind,
                                        fmt::format("`{}` needs text here", call.name));
  return for_each_text(call.out, self, [&](const std::string& text) {
    return for_each_text(call.out, affix, [&](const std::string& part) {
      return known_boolean(call.name == "startswith" ? text.starts_with(part)
                                                     : text.ends_with(part));
    });
  });
}

Operand split(LibraryCall& call, const Operand& self) {
  Emitter& out = call.out;
  const Operand given = call.bind({"sep"}, 0)[0];
  const std::optional<std::uint32_t> mark = sole_text(given);
  const std::string separator = mark ? out.types.text(*mark) : "";
  if (separator.empty() && !given.type.is(kNoneKind))
    out.types.refuse("`split` needs its separator written in place");
  return for_each_text(out, self, [&](const std::string& text) {
    std::vector<Operand> parts;
    for (std::size_t start = 0, end = 0; end < text.size() || start == text.size();
         start = end + std::max<std::size_t>(separator.size(), 1)) {
      end = std::min(mark ? text.find(separator, start) : text.find_first_of(" \t\n\r\f\v", start),
                     text.size());
      if (mark || end > start)
        parts.push_back(text_operand(out.types, text.substr(start, end - start)));
    }
    return sequence_of(out, parts, Shell::kList, "parts");
  });
}

/// `index`, `find` and `count`.
Operand search(LibraryCall& call, const Operand& self) {
  Emitter& out = call.out;
  const Operand wanted =
      out.expect(call.only_argument(), kTextKind, fmt::format("`{}` needs text here", call.name));
  return for_each_text(out, self, [&](const std::string& text) {
    return for_each_text(out, wanted, [&](const std::string& part) {
      std::size_t place = text.find(part);
      if (call.name == "count") {
        if (part.empty()) return integer(std::ssize(characters_of(text)) + 1);
        std::int64_t count = 0;
        for (; place != std::string::npos; place = text.find(part, place + part.size())) ++count;
        return integer(count);
      }
      if (place != std::string::npos)
        return integer(std::ssize(characters_of(text.substr(0, place))));
      if (call.name == "index")
        out.fail("ValueError: {} is not in the text", text_operand(out.types, part));
      return integer(-1);
    });
  });
}

Operand is_digits(LibraryCall& call, const Operand& self) {
  call.bind({}, 0);
  return for_each_text(call.out, self, [&](const std::string& text) {
    if (characters_of(text).size() != text.size())
      call.out.types.refuse("`isdigit` takes only ASCII text; test with `in`");
    return known_boolean(!text.empty() &&
                         text.find_first_not_of("0123456789") == std::string::npos);
  });
}

}  // namespace

const MethodTable& text_methods() {
  static const MethodTable table{{"count", {search}},        {"endswith", {has_affix}},
                                 {"find", {search}},         {"index", {search}},
                                 {"isdigit", {is_digits}},   {"split", {split}},
                                 {"startswith", {has_affix}}};
  return table;
}

}  // namespace oddsmith::script
