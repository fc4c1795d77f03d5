#include "models/script/syntax/points_to.h"

namespace oddsmith::script {

ObjectId PointsTo::make(AbstractObject::Kind kind, const SyntaxNode& node,
                        const std::string& path) {
  const auto [made, is_new] =
      made_.try_emplace({kind, &node, path}, static_cast<ObjectId>(objects_.size()));
  if (is_new) objects_.push_back({.kind = kind, .node = &node, .path = path});
  return made->second;
}

Objects PointsTo::holding(AbstractObject::Kind kind, const SyntaxNode& node, const Objects& items) {
  Objects made{make(kind, node)};
  store(made, "", items);
  return made;
}

void PointsTo::add(Objects& into, const Objects& more) {
  work += more.size();
  for (const ObjectId object : more) grew |= into.insert(object).second;
}

void PointsTo::store(const Objects& containers, const std::string& key, const Objects& values) {
  if (values.empty()) return;
  for (const ObjectId container : containers) {
    add(objects_[container].items[key], values);
    for (const ObjectId value : values) objects_[value].holders.insert(container);
  }
}

Objects PointsTo::load(const Objects& containers, std::string_view key) {
  Objects found;
  for (const ObjectId container : containers) {
    for (const auto& [own, values] : objects_[container].items) {
      if (key.empty() || own.empty() || own == key) found.insert(values.begin(), values.end());
      ++work;
    }
  }
  work += found.size();
  return found;
}

Objects PointsTo::iterated(const Objects& containers) {
  Objects others = containers;
  std::erase_if(others,
                [&](ObjectId one) { return objects_[one].kind == AbstractObject::Kind::kDict; });
  return load(others);
}

Objects PointsTo::within(Objects objects) {
  for (std::size_t before = 0; before < objects.size(); objects.merge(load(objects)))
    before = objects.size();
  return objects;
}

Identifiers PointsTo::owners(const Objects& objects) {
  Identifiers names;
  Objects seen = objects;
  for (std::vector<ObjectId> pending(seen.begin(), seen.end()); !pending.empty(); ++work) {
    const AbstractObject& object = objects_[pending.back()];
    pending.pop_back();
    names.insert(object.names.begin(), object.names.end());
    work += object.names.size() + object.holders.size();
    for (const ObjectId holder : object.holders) {
      if (seen.insert(holder).second) pending.push_back(holder);
    }
  }
  return names;
}

}  // namespace oddsmith::script
