// What clGetKernelArgInfo says, which bindings use to check and convert their arguments.
#include "args.hpp"
#include "kernels/args.hpp"

namespace clprobe::probes::args {
namespace {

struct Description {
  const char* name;
  const char* type;
  Named space;
  Named qualifiers;
};

constexpr Description descriptions[] = {
    {"input", "float4*", NAMED(CL_KERNEL_ARG_ADDRESS_GLOBAL),
     NAMED(CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT)},
    {"counter", "uint*", NAMED(CL_KERNEL_ARG_ADDRESS_GLOBAL), NAMED(CL_KERNEL_ARG_TYPE_VOLATILE)},
    {"scratch", "short*", NAMED(CL_KERNEL_ARG_ADDRESS_LOCAL), NAMED(CL_KERNEL_ARG_TYPE_NONE)},
    {"table", "uchar*", NAMED(CL_KERNEL_ARG_ADDRESS_CONSTANT), NAMED(CL_KERNEL_ARG_TYPE_CONST)},
    {"level", "uchar", NAMED(CL_KERNEL_ARG_ADDRESS_PRIVATE), NAMED(CL_KERNEL_ARG_TYPE_NONE)},
    {"origin", "Point", NAMED(CL_KERNEL_ARG_ADDRESS_PRIVATE), NAMED(CL_KERNEL_ARG_TYPE_NONE)},
    {"position", "Index", NAMED(CL_KERNEL_ARG_ADDRESS_PRIVATE), NAMED(CL_KERNEL_ARG_TYPE_NONE)},
};

void expect_words(Fixture& test, const Kernel& kernel, cl_uint index, Named property,
                  const std::string& expected) {
  const auto answer = test.query_text(cl::GetKernelArgInfo, kernel, index, property);
  test.expect_text(answer, {expected}, property.name);
  test.phrase_next(
      text::format("{} is \"{}\" instead of \"{}\"", property.name, answer.view(), expected));
  test.expect_all(answer.slice(expected.size(), 1), '\0', "the character after " + expected);
}

template <class T>
void expect_constant(Fixture& test, const Kernel& kernel, cl_uint index, Named property,
                     Named expected) {
  test.expect_all(test.query<T>(cl::GetKernelArgInfo, kernel, index, property),
                  static_cast<T>(expected.value), property.name);
}

using Question = void (*)(Fixture&, const Kernel&, cl_uint, const Description&);

void ask_of_each(Fixture& test, Question question) {
  const auto kernel = test.kernel();
  for (cl_uint index = 0; const auto& description : descriptions) {
    test.in_case(text::format("the argument '{}'", description.name),
                 [&] { question(test, kernel, index, description); });
    ++index;
  }
}

void describe_images(Fixture& test) {
  const auto kernel = test.kernel();
  const auto access = NAMED(CL_KERNEL_ARG_ACCESS_QUALIFIER);
  for (cl_uint index = 0;
       const auto expected :
       {NAMED(CL_KERNEL_ARG_ACCESS_READ_ONLY), NAMED(CL_KERNEL_ARG_ACCESS_READ_ONLY),
        NAMED(CL_KERNEL_ARG_ACCESS_WRITE_ONLY), NAMED(CL_KERNEL_ARG_ACCESS_NONE)}) {
    test.in_case(text::format("argument {}", index), [&] {
      expect_constant<cl_kernel_arg_access_qualifier>(test, kernel, index, access, expected);
      expect_words(test, kernel, index, NAMED(CL_KERNEL_ARG_TYPE_NAME),
                   index < 3 ? "image2d_t" : "sampler_t");
    });
    ++index;
  }
}

ProbeInfo description_probe(const char* name, const char* summary, const char* kernel) {
  static const Source source(kernels::args::described);
  return {.id = std::string("args.info.") + name,
          .summary = std::string("clGetKernelArgInfo gives ") + summary,
          .spec = spec::api("clGetKernelArgInfo"),
          .advice = "Keep your own record of the kernel's signature.",
          .needs = {needs::opencl(1, 2)},
          .kernel = {.source = source, .name = kernel, .options = "-cl-kernel-arg-info"}};
}

}  // namespace

void add_descriptions(Catalog& catalog) {
  const auto add = [&](const char* name, const char* summary, Question question) {
    catalog.add(description_probe(name, summary, "described"),
                [question](Fixture& test) { ask_of_each(test, question); });
  };
  add("name", "each argument's name",
      [](Fixture& test, const Kernel& kernel, cl_uint index, const Description& declared) {
        expect_words(test, kernel, index, NAMED(CL_KERNEL_ARG_NAME), declared.name);
      });
  add("type", "each type as it was declared, without spaces or qualifiers",
      [](Fixture& test, const Kernel& kernel, cl_uint index, const Description& declared) {
        expect_words(test, kernel, index, NAMED(CL_KERNEL_ARG_TYPE_NAME), declared.type);
      });
  add("address-space", "each argument's address space",
      [](Fixture& test, const Kernel& kernel, cl_uint index, const Description& declared) {
        expect_constant<cl_kernel_arg_address_qualifier>(
            test, kernel, index, NAMED(CL_KERNEL_ARG_ADDRESS_QUALIFIER), declared.space);
      });
  add("qualifiers", "const, volatile and restrict for pointers, and nothing for values",
      [](Fixture& test, const Kernel& kernel, cl_uint index, const Description& declared) {
        expect_constant<cl_kernel_arg_type_qualifier>(
            test, kernel, index, NAMED(CL_KERNEL_ARG_TYPE_QUALIFIER), declared.qualifiers);
      });
  add("access", "no access qualifier for what is not an image",
      [](Fixture& test, const Kernel& kernel, cl_uint index, const Description& /*declared*/) {
        expect_constant<cl_kernel_arg_access_qualifier>(test, kernel, index,
                                                        NAMED(CL_KERNEL_ARG_ACCESS_QUALIFIER),
                                                        NAMED(CL_KERNEL_ARG_ACCESS_NONE));
      });
  auto images =
      description_probe("images", "the type and access of images and samplers", "with_images");
  images.needs.push_back(needs::images());
  catalog.add(std::move(images), describe_images);
}

}  // namespace clprobe::probes::args
