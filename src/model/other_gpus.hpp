#pragma once

// How a report marks what it says of a GPU that is not there.
namespace clprobe {

// The scope of a device that only its offline compiler stands for.
inline constexpr const char* target_scope = "target";
// Ends the id of a result that --for has worked out from a device's claims.
inline constexpr const char* fit_suffix = ".would-fit";

}  // namespace clprobe
