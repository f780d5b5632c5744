#ifndef GLITCHWATCH_MODELS_BACKENDS_WORKSPACE_POOL_H_
#define GLITCHWATCH_MODELS_BACKENDS_WORKSPACE_POOL_H_

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace glitchwatch {

// Lends each calling thread working memory of its own, and makes more only when all is lent out.
template <typename T>
class WorkspacePool {
 public:
  explicit WorkspacePool(std::function<std::unique_ptr<T>()> make) : make_(std::move(make)) {}

  // The loan must end before this object does.
  auto Borrow() const {
    const auto give_back = [this](T* workspace) {
      const std::scoped_lock lock(mutex_);
      idle_.emplace_back(workspace);
    };
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(make_());
    std::unique_ptr<T, decltype(give_back)> loan(idle_.back().release(), give_back);
    idle_.pop_back();
    return loan;
  }

  // Makes so many now, so that a lack of memory shows at once.
  void Stock(size_t count) const {
    const std::scoped_lock lock(mutex_);
    while (idle_.size() < count) idle_.push_back(make_());
  }

 private:
  const std::function<std::unique_ptr<T>()> make_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_WORKSPACE_POOL_H_
