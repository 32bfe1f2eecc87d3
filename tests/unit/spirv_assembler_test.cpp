#include "spirv/assembler.hpp"

#include <stdexcept>

#include "catch.hpp"

using clprobe::probes::assemble_spirv;

TEST_CASE("SPIR-V is sorted into its parts, with types before results") {
  const std::vector<std::uint32_t> expected{
      0x07230203, 0x00010300, 0,  4,          0,  // version 1.3, and ids below 4
      0x0005000F, 6,          3,  0x6E69616D, 0,  // OpEntryPoint Kernel %f "main"
      0x00040015, 1,          32, 0,              // %uint
      0x0004002B, 1,          2,  7};             // %seven
  CHECK(assemble_spirv("%uint = OpTypeInt 32 0 ; a comment\n\n"
                       "%seven = OpConstant %uint 7\n"
                       "OpEntryPoint Kernel %f \"main\"\n",
                       3) == expected);
}

TEST_CASE("the SPIR-V assembler refuses words that it does not know") {
  CHECK_THROWS_AS(assemble_spirv("OpNothing"), std::logic_error);
  CHECK_THROWS_AS(assemble_spirv("OpCapability Nothing"), std::logic_error);
}
