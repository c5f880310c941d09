#pragma once

#include "base/check.h"
#include "common/support/range.h"

#include <algorithm>
#include <utility>

namespace reqsan::core {

struct IntervalNode {
  Range hull;
  // These are set when it joins a tree.
  Address reach; // the highest end in this subtree
  IntervalNode *left;
  IntervalNode *right;
};

/// A treap of ranges, which may overlap or be equal. It owns and allocates nothing, and does not
/// lock.
class IntervalTree {
public:
  [[nodiscard]] bool empty() const { return root_ == nullptr; }

  /// The hull reaches from the lowest begin to the highest end.
  [[nodiscard]] Range hull() const {
    CHECK(!empty());
    const IntervalNode *lowest = root_;
    while (lowest->left != nullptr) lowest = lowest->left;
    return {lowest->hull.begin, root_->reach};
  }

  void insert(IntervalNode &node) {
    IntervalNode **link = &root_;
    while (*link != nullptr && priority(*link) > priority(&node)) {
      (*link)->reach = std::max((*link)->reach, node.hull.end);
      link = precedes(&node, *link) ? &(*link)->left : &(*link)->right;
    }
    split(*link, &node, node.left, node.right);
    *link = refreshed(&node);
  }

  void erase(IntervalNode &node) { root_ = without(root_, &node); }

  /// Calls `visit(IntervalNode &)` for the nodes that overlap `range`, from the lowest, until it
  /// returns false, and then returns false too. The visitor must not change the tree.
  template <typename Visit> bool for_each_over(Range range, Visit &&visit) const {
    return root_ == nullptr || visit_subtree(root_, range, visit);
  }

private:
  static std::size_t priority(const IntervalNode *node) {
    // Nodes of a pool lie at even distances, which one multiplication would leave in a pattern.
    const std::size_t once = hash_to_bits(address_of(node), 32);
    return hash_to_bits(once * once, 32);
  }

  static bool precedes(const IntervalNode *a, const IntervalNode *b) {
    return std::pair(a->hull.begin, address_of(a)) < std::pair(b->hull.begin, address_of(b));
  }

  static IntervalNode *refreshed(IntervalNode *node) {
    node->reach = node->hull.end;
    if (node->left != nullptr) node->reach = std::max(node->reach, node->left->reach);
    if (node->right != nullptr) node->reach = std::max(node->reach, node->right->reach);
    return node;
  }

  static void split(IntervalNode *tree, const IntervalNode *pivot, IntervalNode *&before,
                    IntervalNode *&after) {
    if (tree == nullptr) {
      before = after = nullptr;
    } else if (precedes(tree, pivot)) {
      split(tree->right, pivot, tree->right, after);
      before = refreshed(tree);
    } else {
      split(tree->left, pivot, before, tree->left);
      after = refreshed(tree);
    }
  }

  static IntervalNode *joined(IntervalNode *before, IntervalNode *after) {
    if (before == nullptr || after == nullptr) return before != nullptr ? before : after;
    if (priority(before) > priority(after)) {
      before->right = joined(before->right, after);
      return refreshed(before);
    }
    after->left = joined(before, after->left);
    return refreshed(after);
  }

  static IntervalNode *without(IntervalNode *tree, const IntervalNode *node) {
    if (tree == node) return joined(tree->left, tree->right);
    IntervalNode *&side = precedes(node, tree) ? tree->left : tree->right;
    side = without(side, node);
    return refreshed(tree);
  }

  template <typename Visit>
  static bool visit_subtree(IntervalNode *node, Range range, Visit &visit) {
    for (; node != nullptr && node->reach > range.begin; node = node->right) {
      if (node->left != nullptr && !visit_subtree(node->left, range, visit)) return false;
      if (node->hull.begin >= range.end) break;
      if (node->hull.end > range.begin && !visit(*node)) return false;
    }
    return true;
  }

  IntervalNode *root_ = nullptr;
};

} // namespace reqsan::core
