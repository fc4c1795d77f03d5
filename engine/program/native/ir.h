#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <functional>

#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

namespace oddsmith::native {

/// The program cannot be played on lanes, or is too large to compile. The message says why.
class Unsuited : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class IrType : std::uint8_t {
  kBit,   ///< Truth, and the mask of the lanes that are on some path.
  kInt,   ///< 32 bits on lanes, 64 in scalar code.
  kWord,  ///< 32 random bits.
  kWide,  ///< 64 bits.
  kReal
};

/// A number in each lane, with what is known of it at compile time. That knowledge holds for the
/// lanes on the present path; the others hold anything.
struct IrValue {
  IrType type = IrType::kInt;
  bool is_list = false;
  /// Of the instruction that gave it. Later instructions have higher names; a literal has 0.
  std::uint32_t name = 0;
  /// The least and the greatest that it can be. Of a real, both are its bits if it is constant.
  std::int64_t low = 0;
  std::int64_t high = 0;
  /// Of a list on lanes: a bit for each list that it may refer to, tables aside.
  std::uint64_t lists = 0;

  bool is_constant() const { return low == high; }
  bool is(std::int64_t constant) const { return low == constant && high == constant; }
  bool is_within(std::int64_t least, std::int64_t most) const {
    return low >= least && high <= most;
  }
  /// Whether the two are surely equal in every lane.
  bool is_same(const IrValue& other) const {
    return (name != 0 && name == other.name) || (is_constant() && other.is(low));
  }
  double real() const;
};

IrValue bit_constant(bool truth);
IrValue int_constant(std::int64_t number, IrType type = IrType::kInt);
IrValue real_constant(double number);

/// Writes one function in the text of LLVM's IR, for `width` games side by side. Text, unlike
/// LLVM's builder API, reads the same in every version from 14 on, and can be taken back.
class IrWriter {
 public:
  /// How far the writing had come.
  struct Bookmark {
    std::size_t lines = 0;
    std::size_t slots = 0;
    std::size_t known = 0;
    std::size_t instructions = 0;
  };

  explicit IrWriter(int width) : width_(width) {}

  int width() const { return width_; }
  bool has_lanes() const { return width_ > 1; }
  /// AVX2 has no registers for masks, so a bit fills its lane with ones or zeros. LLVM is kept from
  /// seeing that: it would pack and unpack the bits at every turn.
  bool has_wide_masks() const { return width_ == 8; }
  std::int64_t least_int() const { return has_lanes() ? INT32_MIN : INT64_MIN; }
  std::int64_t most_int() const { return has_lanes() ? INT32_MAX : INT64_MAX; }

  /// `i32`, of one lane.
  std::string_view element(IrType type) const;
  /// `<16 x i32>`
  std::string type(IrType type) const { return across(element(type)); }
  std::string across(std::string_view element) const;
  /// `v16i32`, which ends the names of LLVM's intrinsics.
  std::string suffix(IrType type) const;
  /// `%v7`
  std::string text(const IrValue& value);
  /// `<16 x i32> %v7`
  std::string typed(const IrValue& value) { return type(value.type) + " " + text(value); }

  /// The named value, of which only the type is known.
  IrValue unknown(IrType type, std::uint32_t name) const;
  /// The result of an instruction without effects, of which nothing is known yet. An equal
  /// instruction that has surely run before is not written again.
  IrValue pure(IrType type, const std::string& instruction);
  /// Likewise, but always written.
  IrValue effect(IrType type, const std::string& instruction);
  /// Writes an instruction whose result has any LLVM type, and returns its name.
  template <typename... Args>
  std::string raw(fmt::format_string<Args...> format, Args&&... args) {
    return text(effect(IrType::kInt, fmt::format(format, std::forward<Args>(args)...)));
  }
  /// Writes an instruction without a result.
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    append(fmt::format(format, std::forward<Args>(args)...));
  }

  /// 0 or 1, as an int.
  IrValue number_of(const IrValue& bit);
  /// A bit counts as a number, but in logic with another bit.
  IrValue binary(std::string_view instruction, const IrValue& a, const IrValue& b);
  IrValue cast(std::string_view instruction, const IrValue& a, IrType to);
  /// `a < b ? x : y` of reals, in the form that LLVM knows as a minimum or maximum.
  IrValue if_less(const IrValue& a, const IrValue& b, const IrValue& x, const IrValue& y);
  /// Calls `llvm.NAME` for operands and a result that all have one type.
  IrValue intrinsic(std::string_view name, const std::vector<IrValue>& operands);
  /// The named scalar in every lane.
  IrValue splat(IrType type, const std::string& scalar);
  /// 0, 1, 2 and so on, by lane.
  IrValue lane_numbers();
  /// The `i32` that has a bit for each lane of the mask.
  std::string bits_of(const IrValue& mask);
  IrValue mask_of(const std::string& bits);
  /// The `i32` that counts the lanes of the mask.
  std::string count_of(const IrValue& mask);
  /// The `i1` that tells whether the mask has any lane.
  std::string any(const IrValue& mask);
  /// The `i1` of each lane, with its type.
  std::string condition(const IrValue& mask);
  /// The value at `base + index`, where `base` names a pointer to elements of the type `unit`.
  IrValue gather(IrType type, const std::string& base, IrType unit, const IrValue& index,
                 const IrValue& mask);
  /// The lanes outside the mask may write at the index `spare`.
  void scatter(const IrValue& value, const std::string& base, IrType unit, const IrValue& index,
               const IrValue& mask, const IrValue& spare);

  /// A local variable, which LLVM turns into registers. It begins as `initial`.
  std::string slot(std::string_view type, std::string_view initial = "zeroinitializer");
  IrValue load(IrType type, const std::string& slot);
  void store(const IrValue& value, const std::string& slot);

  std::string new_label() { return fmt::format("b{}", next_name_++); }
  void begin_block(const std::string& label) { append(label + ":"); }
  /// The same, after a jump there from the present block.
  void jump_into(const std::string& label);
  /// Ends a conditional branch.
  static constexpr const char* kSeldomTaken = ", !prof !0";
  /// Goes to `label` if the named `i1` is true, which it seldom is, and else carries on.
  void leave_if(const std::string& condition, const std::string& label);

  /// Adds a line outside the function, once.
  void declare(const std::string& line);
  /// A pointer to the first of these constants, which have one type.
  std::string constant_array(const std::vector<IrValue>& constants);
  /// `<i32 1, i32 2>`
  std::string vector_literal(const std::vector<IrValue>& constants) const;

  /// Leaves room for instructions that are not known yet.
  std::size_t reserve();
  /// Puts what `write` writes in that room.
  void fill(std::size_t room, const std::function<void()>& write);

  Bookmark mark() const {
    return {lines_.size(), slots_.size(), known_order_.size(), instructions_};
  }
  /// What was written since the mark may not have run, so it is not used again.
  void forget_since(const Bookmark& mark);
  void take_back(const Bookmark& mark);
  /// Every value so far has a lower name.
  std::uint32_t next_name() const { return next_name_; }
  /// About the instructions that stand now: loads and stores of slots take none.
  std::size_t instructions() const { return instructions_; }

  /// The module, in which the function is `@play(parameters)` and returns an `i32`.
  std::string module(std::string_view parameters) const;

 private:
  void append(std::string line);
  IrValue widened_mask(const std::string& bits);
  IrValue gather_by_avx2(IrType type, const std::string& base, IrType unit, const IrValue& index,
                         const IrValue& mask);
  std::string address_of(IrType type, const std::string& base, const IrValue& index, IrType unit);
  std::string literal(const IrValue& constant) const;

  int width_;
  std::uint32_t next_name_ = 1;
  std::vector<std::string> declarations_;
  std::unordered_map<std::string, std::string> constants_;  ///< Their names, by their text.
  std::string constant_lines_;
  std::vector<std::string> slots_;
  std::vector<std::string> lines_;
  std::size_t written_ = 0;  ///< Also the lines that were taken back.
  std::size_t instructions_ = 0;
  std::string* room_ = nullptr;
  std::unordered_map<std::string, std::uint32_t> known_;  ///< Names, by their pure instruction.
  std::vector<std::string> known_order_;
};

}  // namespace oddsmith::native
