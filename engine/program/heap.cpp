#include "program/heap.h"

namespace oddsmith::program {

Heap::Heap(const Bytecode& bytecode)
    : bytecode_(&bytecode), headers_(1), longest_(bytecode.classes.size()) {
  for (std::size_t t = 0; t < bytecode.tables.size(); ++t) {
    const ConstantTable& table = bytecode.program->tables[t];
    const std::size_t width = table.type.fields.size();
    const Word list = allocate(bytecode.class_of[bytecode.tables[t]]);
    insert(list, 0, table.words.size() / width);
    for (std::size_t w = 0; w < table.words.size(); ++w) {
      record(list, w / width)[w % width] = table.words[w] + table.type.fields[w % width].is_list();
    }
  }
  frozen_lists_ = headers_.size();
  frozen_words_ = used_;
}

std::uint32_t Heap::take_words(std::size_t count) {
  used_ += count;
  if (used_ > words_.size()) words_.resize(used_ + used_ / 2);
  return static_cast<std::uint32_t>(used_ - count);
}

Word Heap::allocate(std::uint32_t list_class, std::uint32_t length) {
  constexpr std::uint32_t kSpare = 4;
  const std::uint32_t stride = bytecode_->classes[list_class].stride();
  const std::uint32_t capacity = length + kSpare;
  headers_.push_back(
      {take_words(std::size_t{capacity} * stride), length, capacity, stride, list_class});
  return list_count() - 1;
}

void Heap::insert(Word list, std::size_t position, std::size_t count) {
  CHECK(list >= first_mutable() && list > 0);
  ListHeader& h = header(list);
  const std::size_t length = h.length + count;
  if (length > h.capacity) {
    h.capacity = static_cast<std::uint32_t>(std::max(length, std::size_t{2} * h.capacity));
    const std::uint32_t offset = take_words(std::size_t{h.capacity} * h.stride);
    std::copy(record(list, 0), record(list, h.length), words_.data() + offset);
    h.offset = offset;
  }
  std::copy_backward(record(list, position), record(list, h.length), record(list, length));
  std::fill(record(list, position), record(list, position + count), 0);
  h.length = static_cast<std::uint32_t>(length);
  note_length(h);
}

void Heap::erase(Word list, std::size_t first, std::size_t end) {
  if (first == end) return;
  CHECK(list >= first_mutable());
  std::copy(record(list, end), record(list, header(list).length), record(list, first));
  header(list).length -= static_cast<std::uint32_t>(end - first);
}

void Heap::extend(Word list, Word source, std::size_t first, std::size_t end) {
  const std::size_t length = header(list).length;
  insert(list, length, end - first);
  if (header(list).stride == header(source).stride) {
    std::copy(record(source, first), record(source, end), record(list, length));
    return;
  }
  for (std::size_t i = first; i < end; ++i) {
    std::copy_n(record(source, i), header(source).stride, record(list, length + i - first));
  }
}

void Heap::swap_records(Word list, std::size_t a, std::size_t b) {
  Word* x = record(list, a);
  Word* y = record(list, b);
  for (std::uint32_t w = header(list).stride; w-- > 0;) std::swap(x[w], y[w]);
}

void Heap::reset_to(const Heap& other) {
  if (headers_.size() == frozen_lists_ && other.headers_.size() == frozen_lists_) return;
  clear();
  headers_.insert(headers_.end(), other.headers_.begin() + first_mutable(), other.headers_.end());
  take_words(other.used_ - frozen_words_);
  std::copy(other.words_.data() + frozen_words_, other.words_.data() + other.used_,
            words_.data() + frozen_words_);
}

Word Heap::copy_from(const Heap& old, Word list, std::vector<Word>& moved) {
  if (list < old.first_mutable()) return list;
  if (const Word known = moved[static_cast<std::size_t>(list)]; known != 0) return known;
  const ListHeader& h = old.header(list);
  // A growing list keeps its room. Growing anew would set off the next collection at once.
  const Word copy = moved[static_cast<std::size_t>(list)] =
      allocate(h.list_class, std::min(h.capacity, 2 * h.length));
  header(copy).length = h.length;
  std::copy(old.record(list, 0), old.record(list, h.length), record(copy, 0));
  const ListClass& layout = old.class_of(list);
  for (std::size_t f = 0; f < layout.fields.size(); ++f) {
    for (std::size_t i = 0; layout.field_classes[f] != kNone && i < h.length; ++i) {
      const Word inner = copy_from(old, old.record(list, i)[f], moved);
      record(copy, i)[f] = inner;
    }
  }
  return copy;
}

void Heap::copy_frozen_from(const Heap& old, Word list, std::vector<Word>& moved,
                            std::vector<bool>& seen) {
  if (list < old.first_mutable() || seen[static_cast<std::size_t>(list)]) return;
  seen[static_cast<std::size_t>(list)] = true;
  const ListClass& layout = old.class_of(list);
  if (layout.is_frozen) {
    copy_from(old, list, moved);
    return;
  }
  for (std::size_t f = 0; f < layout.fields.size(); ++f) {
    for (std::size_t i = 0; layout.field_classes[f] != kNone && i < old.header(list).length; ++i) {
      copy_frozen_from(old, old.record(list, i)[f], moved, seen);
    }
  }
}

void Heap::collect_garbage(std::span<Word> registers, bool freeze) {
  if (headers_.size() == frozen_lists_) return;
  const Heap old = *this;
  clear();
  std::vector<Word> moved(old.headers_.size());
  const auto for_each_root = [&](const auto& visit) {
    for (std::size_t r = 0; r < registers.size(); ++r) {
      if (bytecode_->class_of[r] != kNone) visit(registers[r]);
    }
  };
  if (freeze) {
    std::vector<bool> seen(moved.size());
    for_each_root([&](Word list) { copy_frozen_from(old, list, moved, seen); });
    frozen_lists_ = headers_.size();
    frozen_words_ = used_;
  }
  for_each_root([&](Word& list) { list = copy_from(old, list, moved); });
}

}  // namespace oddsmith::program
