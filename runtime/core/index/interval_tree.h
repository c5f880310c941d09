#pragma once

#include "base/check.h"
#include "common/support/range.h"

#include <algorithm>
#include <utility>

namespace reqsan::core {

/// These are set when the node joins a tree.
template <typename Node> struct TreeLinks {
  Address reach; // the highest end in this subtree
  Node *left;
  Node *right;
};

/// A treap of ranges, which may overlap or be equal. It owns and allocates nothing, and does not
/// lock. A Node has `TreeLinks<Node> links` and `Range hull()`. If it has `summarise()`, that runs
/// whenever its subtree has changed.
template <typename Node> class IntervalTree {
public:
  [[nodiscard]] bool empty() const { return root_ == nullptr; }

  void insert(Node &node) { root_ = with(root_, &node); }
  void erase(Node &node) { root_ = without(root_, &node); }

  /// Calls `visit(Node &)` for the nodes that overlap `range`, from the lowest, until it returns
  /// false, and then returns false too. It passes by the subtrees for which `skip(const Node &)`
  /// holds. The visitor may narrow `range`, but must not change the tree.
  template <typename Visit, typename Skip>
  bool for_each_over(const Range &range, Visit &&visit, Skip &&skip) const {
    return root_ == nullptr || visit_subtree(root_, range, visit, skip);
  }

private:
  static std::size_t priority(const Node *node) {
    // Nodes of a pool lie at even distances, which one multiplication would leave in a pattern.
    const std::size_t once = hash_to_bits(address_of(node), 32);
    return hash_to_bits(once * once, 32);
  }

  static bool precedes(const Node *a, const Node *b) {
    return std::pair(a->hull().begin, address_of(a)) < std::pair(b->hull().begin, address_of(b));
  }

  static Node *refreshed(Node *node) {
    TreeLinks<Node> &links = node->links;
    links.reach = node->hull().end;
    if (links.left != nullptr) links.reach = std::max(links.reach, links.left->links.reach);
    if (links.right != nullptr) links.reach = std::max(links.reach, links.right->links.reach);
    if constexpr (requires { node->summarise(); }) node->summarise();
    return node;
  }

  static void split(Node *tree, const Node *pivot, Node *&before, Node *&after) {
    if (tree == nullptr) {
      before = after = nullptr;
    } else if (precedes(tree, pivot)) {
      split(tree->links.right, pivot, tree->links.right, after);
      before = refreshed(tree);
    } else {
      split(tree->links.left, pivot, before, tree->links.left);
      after = refreshed(tree);
    }
  }

  static Node *joined(Node *before, Node *after) {
    if (before == nullptr || after == nullptr) return before != nullptr ? before : after;
    if (priority(before) > priority(after)) {
      before->links.right = joined(before->links.right, after);
      return refreshed(before);
    }
    after->links.left = joined(before, after->links.left);
    return refreshed(after);
  }

  static Node *with(Node *tree, Node *node) {
    if (tree == nullptr || priority(tree) <= priority(node)) {
      split(tree, node, node->links.left, node->links.right);
      return refreshed(node);
    }
    Node *&side = precedes(node, tree) ? tree->links.left : tree->links.right;
    side = with(side, node);
    return refreshed(tree);
  }

  static Node *without(Node *tree, const Node *node) {
    CHECK(tree != nullptr);
    if (tree == node) return joined(tree->links.left, tree->links.right);
    Node *&side = precedes(node, tree) ? tree->links.left : tree->links.right;
    side = without(side, node);
    return refreshed(tree);
  }

  template <typename Visit, typename Skip>
  static bool visit_subtree(Node *node, const Range &range, Visit &visit, Skip &skip) {
    for (; node != nullptr && node->links.reach > range.begin && !skip(*node);
         node = node->links.right) {
      if (node->links.left != nullptr && !visit_subtree(node->links.left, range, visit, skip))
        return false;
      const Range hull = node->hull();
      if (hull.begin >= range.end) break;
      if (hull.end > range.begin && !visit(*node)) return false;
    }
    return true;
  }

  Node *root_ = nullptr;
};

} // namespace reqsan::core
