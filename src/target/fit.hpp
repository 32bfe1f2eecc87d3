#pragma once

#include "launch/loading.hpp"
#include "target/compiler.hpp"

// Whether a file fits a device, by the device's claims. A limit of 0, or none, limits nothing.
namespace clprobe::target {

// Why the file is not meant for the device, as its header says, or "".
std::string why_not_meant(const launch::TestProgram& file, const Claims& claims);

// A phrase for each limit that the kernels or the launches break.
text::Strings broken_limits(const launch::TestFile& file, const Claims& claims,
                            const std::vector<KernelResources>& kernels);

// The hazard that those phrases amount to.
Result misfit(const text::Strings& phrases);

// Whether the launches of a test file would fit, with no compiler to ask.
Result fit_of(const launch::LoadedFile& file, const Claims& claims);

}  // namespace clprobe::target
