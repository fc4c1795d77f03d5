#include "program/native/ir.h"

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace oddsmith::native {
namespace {

/// These keep LLVM's time to seconds.
constexpr std::size_t kMaxInstructionsOnLanes = 12'000;
constexpr std::size_t kMaxScalarInstructions = 50'000;
/// Loops are written several times over, until what is assumed of their variables holds.
constexpr std::size_t kMaxLinesWritten = 3'000'000;

constexpr std::size_t kInstructionsOfGather = 16;

/// LLVM would otherwise spill vectors across cache lines.
constexpr std::string_view kPreamble = R"(
attributes #0 = { nounwind alignstack=64 "min-legal-vector-width"="512" "prefer-vector-width"="512" }
attributes #1 = { nounwind readnone willreturn }
!0 = !{!"branch_weights", i32 1, i32 100000}
)";

}  // namespace

double IrValue::real() const { return std::bit_cast<double>(low); }

IrValue bit_constant(bool truth) { return int_constant(truth ? 1 : 0, IrType::kBit); }

IrValue int_constant(std::int64_t number, IrType type) {
  return {.type = type, .low = number, .high = number};
}

IrValue real_constant(double number) {
  return int_constant(std::bit_cast<std::int64_t>(number), IrType::kReal);
}

std::string_view IrWriter::element(IrType type) const {
  if (type == IrType::kBit) return has_wide_masks() ? "i32" : "i1";
  if (type == IrType::kReal) return "double";
  return type == IrType::kWord || (type == IrType::kInt && has_lanes()) ? "i32" : "i64";
}

std::string IrWriter::across(std::string_view element) const {
  return has_lanes() ? fmt::format("<{} x {}>", width_, element) : std::string(element);
}

std::string IrWriter::suffix(IrType type) const {
  const std::string_view one = type == IrType::kReal ? "f64" : element(type);
  return has_lanes() ? fmt::format("v{}{}", width_, one) : std::string(one);
}

std::string IrWriter::literal(const IrValue& constant) const {
  if (constant.type == IrType::kBit) return constant.low != 0 ? "-1" : "0";
  if (constant.type == IrType::kReal) {
    return fmt::format("0x{:016X}", static_cast<std::uint64_t>(constant.low));
  }
  const bool is_narrow = element(constant.type) == "i32";
  return std::to_string(is_narrow ? static_cast<std::int32_t>(constant.low) : constant.low);
}

std::string IrWriter::vector_literal(const std::vector<IrValue>& constants) const {
  std::string text;
  for (const IrValue& constant : constants) {
    text += fmt::format("{}{} {}", text.empty() ? "<" : ", ", element(constant.type),
                        literal(constant));
  }
  return text + ">";
}

std::string IrWriter::text(const IrValue& value) {
  if (!value.is_constant()) return fmt::format("%v{}", value.name);
  if (!has_lanes()) return literal(value);
  if (value.low == 0) return "zeroinitializer";
  // A vector's literal is long, so it is written once and named.
  const auto [found, is_new] =
      constants_.try_emplace(fmt::format("{} {}", element(value.type), literal(value)), "");
  if (is_new) {
    found->second = fmt::format("%c{}", constants_.size());
    constant_lines_ += fmt::format("{0} = bitcast {1} {2} to {1}\n", found->second,
                                   type(value.type), vector_literal(std::vector(width_, value)));
  }
  return found->second;
}

void IrWriter::append(std::string line) {
  if (room_ != nullptr) {
    *room_ += line + '\n';
    return;
  }
  const std::size_t limit = has_lanes() ? kMaxInstructionsOnLanes : kMaxScalarInstructions;
  if (instructions_ > limit || ++written_ > kMaxLinesWritten) throw Unsuited("it is too long");
  lines_.push_back(std::move(line));
}

IrValue IrWriter::unknown(IrType type, std::uint32_t name) const {
  if (type == IrType::kBit) return {.type = type, .name = name, .low = 0, .high = 1};
  if (type == IrType::kInt) return {.name = name, .low = least_int(), .high = most_int()};
  return {.type = type, .name = name, .low = INT64_MIN, .high = INT64_MAX};
}

IrValue IrWriter::effect(IrType type, const std::string& instruction) {
  const IrValue value = unknown(type, next_name_++);
  append(fmt::format("%v{} = {}", value.name, instruction));
  return value;
}

IrValue IrWriter::pure(IrType type, const std::string& instruction) {
  if (room_ != nullptr) return effect(type, instruction);
  const auto [found, is_new] = known_.try_emplace(instruction, next_name_);
  if (!is_new) return unknown(type, found->second);
  known_order_.push_back(instruction);
  ++instructions_;
  return effect(type, instruction);
}

IrValue IrWriter::binary(std::string_view instruction, const IrValue& a, const IrValue& b) {
  const bool is_logic = is_among(instruction, "|and|or|xor|icmp eq|icmp ne|");
  if (a.type == IrType::kBit && (b.type != IrType::kBit || !is_logic))
    return binary(instruction, number_of(a), b);
  if (b.type == IrType::kBit && a.type != IrType::kBit) return binary(instruction, a, number_of(b));
  const bool compares = instruction.substr(1).starts_with("cmp");
  if (compares && has_wide_masks() && instruction == "icmp ne") {
    return binary("xor", binary("icmp eq", a, b), bit_constant(true));
  }
  const IrValue result = pure(compares ? IrType::kBit : a.type,
                              fmt::format("{} {}, {}", instruction, typed(a), text(b)));
  return compares && has_wide_masks() ? widened_mask(text(result)) : result;
}

IrValue IrWriter::number_of(const IrValue& bit) {
  if (bit.is_constant()) return int_constant(bit.low);
  IrValue number = cast("zext", bit, IrType::kInt);
  number.low = 0;
  number.high = 1;
  return number;
}

IrValue IrWriter::widened_mask(const std::string& bits) {
  const std::size_t instructions = instructions_;
  const IrValue wide = pure(IrType::kBit, fmt::format("sext <8 x i1> {} to <8 x i32>", bits));
  const IrValue hidden =
      pure(IrType::kBit, fmt::format(R"(call <8 x i32> asm "", "=x,0"({}) #1)", typed(wide)));
  instructions_ = instructions;
  return hidden;
}

std::string IrWriter::condition(const IrValue& mask) {
  if (!has_wide_masks()) return typed(mask);
  const std::size_t instructions = instructions_;
  const IrValue sign = pure(IrType::kBit, fmt::format("icmp slt {}, zeroinitializer", typed(mask)));
  instructions_ = instructions;
  return "<8 x i1> " + text(sign);
}

IrValue IrWriter::cast(std::string_view instruction, const IrValue& a, IrType to) {
  if (a.type == IrType::kBit && has_wide_masks())
    return pure(to, fmt::format("sub {} zeroinitializer, {}", type(to), text(a)));
  if (element(a.type) == element(to)) instruction = "bitcast";
  return pure(to, fmt::format("{} {} to {}", instruction, typed(a), type(to)));
}

IrValue IrWriter::if_less(const IrValue& a, const IrValue& b, const IrValue& x, const IrValue& y) {
  const IrValue is_less = pure(IrType::kBit, fmt::format("fcmp olt {}, {}", typed(a), text(b)));
  return pure(x.type,
              fmt::format("select {} {}, {}, {}", across("i1"), text(is_less), typed(x), typed(y)));
}

IrValue IrWriter::intrinsic(std::string_view name, const std::vector<IrValue>& operands) {
  const IrType result = operands[0].type;
  const std::string function = fmt::format("{} @llvm.{}.{}", type(result), name, suffix(result));
  std::vector<std::string> arguments;
  arguments.reserve(operands.size());
  for (const IrValue& operand : operands) arguments.push_back(typed(operand));
  const std::vector<std::string> types(operands.size(), type(result));
  declare(fmt::format("declare {}({})", function, fmt::join(types, ", ")));
  return pure(result, fmt::format("call {}({})", function, fmt::join(arguments, ", ")));
}

IrValue IrWriter::splat(IrType of, const std::string& scalar) {
  if (!has_lanes()) return effect(of, fmt::format("bitcast {0} {1} to {0}", element(of), scalar));
  const std::string first =
      raw("insertelement {} undef, {} {}, i32 0", type(of), element(of), scalar);
  return effect(of, fmt::format("shufflevector {0} {1}, {0} undef, {2} zeroinitializer", type(of),
                                first, across("i32")));
}

IrValue IrWriter::lane_numbers() {
  std::vector<IrValue> numbers(width_);
  for (int lane = 0; lane < width_; ++lane) numbers[lane] = int_constant(lane);
  return pure(IrType::kInt,
              fmt::format("bitcast {0} {1} to {0}", type(IrType::kInt), vector_literal(numbers)));
}

std::string IrWriter::bits_of(const IrValue& mask) {
  return raw("zext i{} {} to i32", width_, raw("bitcast {} to i{}", condition(mask), width_));
}

IrValue IrWriter::mask_of(const std::string& bits) {
  const std::string narrow = raw("trunc i32 {} to i{}", bits, width_);
  const IrValue mask =
      effect(IrType::kBit, fmt::format("bitcast i{} {} to {}", width_, narrow, across("i1")));
  return has_wide_masks() ? widened_mask(text(mask)) : mask;
}

std::string IrWriter::count_of(const IrValue& mask) {
  declare("declare i32 @llvm.ctpop.i32(i32)");
  return raw("call i32 @llvm.ctpop.i32(i32 {})", bits_of(mask));
}

std::string IrWriter::any(const IrValue& mask) {
  return has_lanes() ? raw("icmp ne i32 {}, 0", bits_of(mask)) : text(mask);
}

std::string IrWriter::address_of(IrType of, const std::string& base, const IrValue& index,
                                 IrType unit) {
  std::string address = raw("getelementptr {0}, {0}* {1}, {2}", element(unit), base, typed(index));
  if (element(of) == element(unit)) return address;
  return raw("bitcast {} {} to {}", across(fmt::format("{}*", element(unit))), address,
             across(fmt::format("{}*", element(of))));
}

IrValue IrWriter::gather_by_avx2(IrType of, const std::string& base, IrType unit,
                                 const IrValue& index, const IrValue& mask) {
  const std::string bytes = raw("bitcast {}* {} to i8*", element(unit), base);
  const auto call = [&](std::string_view name, std::string_view result, std::string_view indexes,
                        const std::string& at, const std::string& lanes) {
    declare(fmt::format("declare {0} @llvm.x86.avx2.gather.{1}.256({0}, i8*, {2}, {0}, i8)", result,
                        name, indexes));
    return fmt::format(
        "call {0} @llvm.x86.avx2.gather.{1}.256({0} zeroinitializer, i8* {2}, {3} {4}, {0} {5}, i8 "
        "{6})",
        result, name, bytes, indexes, at, lanes, element(unit) == "i32" ? 4 : 8);
  };
  if (of != IrType::kReal)
    return effect(of, call("d.d", "<8 x i32>", "<8 x i32>", text(index), text(mask)));
  std::vector<std::string> halves;
  for (const char* lanes : {"<i32 0, i32 1, i32 2, i32 3>", "<i32 4, i32 5, i32 6, i32 7>"}) {
    const auto half = [&](const IrValue& value) {
      return raw("shufflevector {}, <8 x i32> undef, <4 x i32> {}", typed(value), lanes);
    };
    const std::string wide = raw("sext <4 x i32> {} to <4 x i64>", half(mask));
    halves.push_back(raw("{}", call("d.q", "<4 x i64>", "<4 x i32>", half(index), wide)));
  }
  const std::string whole =
      raw("shufflevector <4 x i64> {}, <4 x i64> {}, {}", halves[0], halves[1],
          "<8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>");
  return effect(of, fmt::format("bitcast <8 x i64> {} to <8 x double>", whole));
}

IrValue IrWriter::gather(IrType of, const std::string& base, IrType unit, const IrValue& index,
                         const IrValue& mask) {
  instructions_ += kInstructionsOfGather;
  if (has_wide_masks()) return gather_by_avx2(of, base, unit, index, mask);
  const std::string address = address_of(of, base, index, unit);
  if (!has_lanes()) return effect(of, fmt::format("load {0}, {0}* {1}", element(of), address));
  const std::string pointers = across(fmt::format("{}*", element(of)));
  const std::string function =
      fmt::format("{} @llvm.masked.gather.{}.v{}p0{}", type(of), suffix(of), width_,
                  of == IrType::kReal ? "f64" : element(of));
  declare(
      fmt::format("declare {}({}, i32, {}, {})", function, pointers, type(IrType::kBit), type(of)));
  return effect(of, fmt::format("call {}({} {}, i32 4, {}, {} zeroinitializer)", function, pointers,
                                address, typed(mask), type(of)));
}

void IrWriter::scatter(const IrValue& value, const std::string& base, IrType unit,
                       const IrValue& index, const IrValue& mask, const IrValue& spare) {
  const IrType of = value.type;
  instructions_ += 2 * kInstructionsOfGather;
  if (has_wide_masks()) {
    // AVX2 has no such instruction, and a branch for each lane would often be mispredicted.
    const IrValue safe = pure(IrType::kInt, fmt::format("select {}, {}, {}", condition(mask),
                                                        typed(index), typed(spare)));
    for (int lane = 0; lane < width_; ++lane) {
      const std::string at =
          raw("zext i32 {} to i64", raw("extractelement {}, i32 {}", typed(safe), lane));
      const std::string first =
          raw("getelementptr {0}, {0}* {1}, i64 {2}", element(unit), base, at);
      line("store {0} {1}, {0}* {2}, align 4", element(of),
           raw("extractelement {}, i32 {}", typed(value), lane),
           raw("bitcast {}* {} to {}*", element(unit), first, element(of)));
    }
    return;
  }
  const std::string address = address_of(of, base, index, unit);
  if (!has_lanes()) return store(value, address);
  const std::string pointers = across(fmt::format("{}*", element(of)));
  const std::string function = fmt::format("void @llvm.masked.scatter.{}.v{}p0{}", suffix(of),
                                           width_, of == IrType::kReal ? "f64" : element(of));
  declare(
      fmt::format("declare {}({}, {}, i32, {})", function, type(of), pointers, type(IrType::kBit)));
  line("call {}({}, {} {}, i32 4, {})", function, typed(value), pointers, address, typed(mask));
}

std::string IrWriter::slot(std::string_view type, std::string_view initial) {
  std::string name = fmt::format("%s{}", next_name_++);
  slots_.push_back(fmt::format("{} = alloca {}\n", name, type));
  if (initial != "undef")
    slots_.back() += fmt::format("store {0} {1}, {0}* {2}\n", type, initial, name);
  return name;
}

IrValue IrWriter::load(IrType of, const std::string& slot) {
  return effect(of, fmt::format("load {0}, {0}* {1}", type(of), slot));
}

void IrWriter::store(const IrValue& value, const std::string& slot) {
  line("store {}, {}* {}", typed(value), type(value.type), slot);
}

void IrWriter::jump_into(const std::string& label) {
  line("br label %{}", label);
  begin_block(label);
}

void IrWriter::leave_if(const std::string& condition, const std::string& label) {
  const std::string next = new_label();
  line("br i1 {}, label %{}, label %{}{}", condition, label, next, kSeldomTaken);
  begin_block(next);
}

void IrWriter::declare(const std::string& line) {
  if (std::ranges::find(declarations_, line) == declarations_.end()) declarations_.push_back(line);
}

std::string IrWriter::constant_array(const std::vector<IrValue>& constants) {
  const std::string array = fmt::format("[{} x {}]", constants.size(), element(constants[0].type));
  std::string numbers = vector_literal(constants);
  numbers.front() = '[';
  numbers.back() = ']';
  const auto [found, is_new] =
      constants_.try_emplace(numbers, fmt::format("@t{}", constants_.size()));
  if (is_new) {
    declarations_.push_back(
        fmt::format("{} = private constant {} {}", found->second, array, numbers));
  }
  return raw("getelementptr {0}, {0}* {1}, i32 0, i32 0", array, found->second);
}

std::size_t IrWriter::reserve() {
  append("");
  return lines_.size() - 1;
}

void IrWriter::fill(std::size_t room, const std::function<void()>& write) {
  room_ = &lines_[room];
  write();
  room_ = nullptr;
}

void IrWriter::forget_since(const Bookmark& mark) {
  for (; known_order_.size() > mark.known; known_order_.pop_back())
    known_.erase(known_order_.back());
}

void IrWriter::take_back(const Bookmark& mark) {
  forget_since(mark);
  lines_.resize(mark.lines);
  slots_.resize(mark.slots);
  instructions_ = mark.instructions;
}

std::string IrWriter::module(std::string_view parameters) const {
  return fmt::format("{}{}\ndefine i32 @play({}) #0 {{\n{}{}{}\n}}\n", kPreamble,
                     fmt::join(declarations_, "\n"), parameters, constant_lines_,
                     fmt::join(slots_, ""), fmt::join(lines_, "\n"));
}

}  // namespace oddsmith::native
