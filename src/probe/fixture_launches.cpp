// How the fixture moves data and launches kernels.
#include <algorithm>

#include "probe/fixture.hpp"
#include "text/format.hpp"

namespace clprobe {

std::size_t Fixture::guards_after(const ElementType& type, std::size_t count) const {
  return claims().allows("CL_DEVICE_MAX_MEM_ALLOC_SIZE", (count + guard_elements) * type.size)
             ? guard_elements
             : 0;
}

Memory Fixture::guarded_buffer(const ElementType& type, std::size_t count, std::string_view start) {
  const auto& home = context();
  const Host<char> contents(declare_array(start.empty() ? "poison" : "input", type,
                                          count + guards_after(type, count), start));
  return create(cl::CreateBuffer, home, NAMED(CL_MEM_COPY_HOST_PTR), contents.size_in_bytes(),
                contents);
}

Span Fixture::read_guarded(const Memory& from, const ElementType& type, std::size_t count) {
  const auto guards = guards_after(type, count);
  const Host<char> contents(declare_array("output", type, count + guards, {}));
  call(cl::EnqueueReadBuffer, queue(), from, NAMED(CL_TRUE), 0, contents.size_in_bytes(), contents,
       0, nullptr, nullptr);
  const Span guard(contents, count, guards);
  // Intact guards are no expectation of the probe's own, and no part of its reproducer.
  if (guard.bytes().find_first_not_of(static_cast<char>(poison_byte)) != std::string_view::npos) {
    next_summary_.clear();
    expect_untouched(guard, "memory past the end of the output");
  }
  return {contents, 0, count};
}

std::size_t Fixture::kernel_limit(const Kernel& kernel) {
  const auto limit = size_variable();
  call(cl::GetKernelWorkGroupInfo, kernel, device(), NAMED(CL_KERNEL_WORK_GROUP_SIZE),
       sizeof(std::size_t), limit, nullptr);
  const auto device_limit = claims().number("CL_DEVICE_MAX_WORK_GROUP_SIZE");
  return std::max<std::size_t>(std::min<std::size_t>(limit[0], device_limit), 1);
}

std::size_t Fixture::group_limit(const Kernel& kernel) {
  return std::min<std::size_t>(kernel_limit(kernel),
                               claims().numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES").at(0));
}

bool Fixture::fits(const Kernel& kernel, const Extent& group) {
  if (group.items() == 1) return true;
  const auto limits = claims().numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES");
  for (std::size_t i = 0; i < group.sizes.size(); ++i) {
    if (i >= limits.size() || group.sizes[i] > limits[i]) return false;
  }
  return group.items() <= kernel_limit(kernel);
}

void Fixture::set_arguments(const Kernel& kernel, const std::vector<Argument>& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& argument = arguments[i];
    if (argument.local_bytes > 0) {
      call(cl::SetKernelArg, kernel, i, argument.local_bytes, nullptr);
      continue;
    }
    if (argument.is_pointer) {
      call(cl::SetKernelArgSVMPointer, kernel, i, Host<char>(argument.value, 0, 0));
      continue;
    }
    const auto value =
        argument.value
            ? argument.value
            : Span(declare_array("value", argument.number_type, 1, argument.number_bytes));
    call(cl::SetKernelArg, kernel, i, value.size_in_bytes(), Host<char>(value, 0, value.size()));
  }
}

Status Fixture::enqueue(const Kernel& kernel, const Range& range, bool must_succeed) {
  const auto& commands = queue();
  const auto pointer_to = [&](const Extent& extent) -> Parameter<const std::size_t*> {
    if (extent.sizes.empty()) return nullptr;
    if (extent.sizes.size() != range.global.sizes.size()) {
      throw std::logic_error("a range mixes numbers of dimensions");
    }
    return sizes(extent.sizes);
  };
  const auto offset = pointer_to(range.offset);
  const auto global = pointer_to(range.global);
  const auto local = pointer_to(range.local);
  const auto dimensions = range.global.sizes.size();
  last_launch_ = range.text();
  if (settings_.unoptimised) seen_.launches.insert(last_launch_);
  Status status;
  if (must_succeed) {
    call(cl::EnqueueNDRangeKernel, commands, kernel, dimensions, offset, global, local, 0, nullptr,
         nullptr);
  } else {
    status = try_call(cl::EnqueueNDRangeKernel, commands, kernel, dimensions, offset, global, local,
                      0, nullptr, nullptr);
  }
  if (must_succeed || status.ok()) call(cl::Finish, commands);
  return status;
}

void Fixture::run(const Kernel& kernel, const Range& range,
                  const std::vector<Argument>& arguments) {
  if (!fits(kernel, range.local)) {
    skip(
        text::format("the driver does not claim groups of {} for this kernel", range.local.text()));
  }
  set_arguments(kernel, arguments);
  enqueue(kernel, range, true);
}

Status Fixture::try_run(const Kernel& kernel, const Range& range,
                        const std::vector<Argument>& arguments) {
  set_arguments(kernel, arguments);
  return enqueue(kernel, range, false);
}

}  // namespace clprobe
