#pragma once

#include "probe/kit.hpp"

// Discovery has read every property already. These ask again, so that a reproducer does too. They
// make no context, and so work on a device that can do nothing else.
namespace clprobe::probes::info {

void add_versions(Catalog& catalog);
void add_queries(Catalog& catalog);
void add_minimums(Catalog& catalog);
void add_capabilities(Catalog& catalog);
void add_features(Catalog& catalog);

inline std::string device_table() { return spec::api("device-queries-table"); }

// Custom devices are exempt from nearly all that the specification demands.
Need programmable();
Need full_profile();

// Fills `answer`, and gives the size that the driver has used. A property that discovery could not
// read blocks the probe, since that has a report of its own.
Host<std::size_t> ask_into(Fixture& test, Named property, const Span& answer, std::size_t room);

// It starts as 0, so that an answer that is too narrow is left to info.answer-sizes.
template <class T>
Host<T> ask(Fixture& test, Named property) {
  auto answer = test.host(std::vector<T>{0}, "answer");
  ask_into(test, property, answer, sizeof(T));
  return answer;
}

// 1 or 0.
using Truth = Host<cl_uint>;
void expect_truth(Fixture& test, const Truth& truth, bool expected, const std::string& complaint);

Truth has_any_bit(Fixture& test, const Span& number, Named bits);

// A string of words, or an array of cl_name_version.
class Listing {
 public:
  Listing(Fixture& test, Named property);

  // As discovery has read them.
  text::Strings names() const;
  Truth has(const std::string& name) const;
  void expect(const std::string& name, const std::string& because) const;

  // For an array: how often it has the name, and whether it has it with this version.
  Host<cl_uint> count(const std::string& name) const;
  Truth has(const std::string& name, Version wanted) const;
  // For a string: the version that follows `prefix` at its start, or 0.
  Host<cl_uint> version_after(const std::string& prefix) const;

 private:
  Fixture& test_;
  Named property_;
  bool is_array_ = false;
  Host<unsigned char> bytes_;
  Host<std::size_t> size_;
};

}  // namespace clprobe::probes::info
