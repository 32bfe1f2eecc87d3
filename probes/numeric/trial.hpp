#pragma once

#include <optional>
#include <string>

#include "numeric/batch.hpp"
#include "probe/fixture.hpp"

namespace clprobe::numeric {

// One run of a numeric probe. It launches whole batches, but puts each verdict in a case of one
// work-item where it can, so that the reproducer is short.
class Trial {
 public:
  struct Launch {
    Form form;
    cl_int choice;
    Batch batch;
    Severity severity;
  };

  explicit Trial(Fixture& test) : test_(test) {}

  // Runs the calls of passes() and check(), as a case that a reproducer can leave out.
  void survey(const std::function<void()>& calls);

  // Without a verdict. An empty batch does not pass.
  bool passes(const Launch& launch);
  void check(Launch launch);
  // Fails on the worst mistake, and logs the others. The largest error of a scalar can be a fact.
  void finish(const std::string& error_fact);

 private:
  struct Mistake {
    Launch launch;
    std::size_t answer;
    Real weight;
    bool is_everyday;
    std::string remark;
    std::string log_line;
  };

  // With a `lone` kernel, which has only this form.
  Span results_of(const Launch& launch, const Kernel& lone = {});
  std::optional<Kernel> lone_kernel(const Form& form);
  void expect(const Launch& launch, const std::string& remark, bool is_lone = false);
  void examine(const Launch& launch, const Span& results);
  void report(const Mistake& mistake);

  Fixture& test_;
  std::optional<Real> largest_error_;
  std::optional<Launch> sample_;
  std::vector<Mistake> mistakes_;  // the worst of each form
};

}  // namespace clprobe::numeric
