#include "parse/severities.h"

#include <clang/Basic/AllDiagnostics.h>
#include <gtest/gtest.h>

namespace cuvet {
namespace {

namespace diag = clang::diag;

TEST(Severities, DependOnReaderStandardAndSide) {
  EXPECT_TRUE(refuses(Reader::Nvcc, diag::ext_designated_init_reordered, 17, true));
  EXPECT_FALSE(refuses(Reader::Clang, diag::ext_designated_init_reordered, 17, true));
  EXPECT_TRUE(refuses(Reader::Nvcc, diag::ext_dynamic_exception_spec, 17, false));
  EXPECT_FALSE(refuses(Reader::Nvcc, diag::ext_dynamic_exception_spec, 14, false));
  EXPECT_TRUE(refuses(Reader::Nvcc, diag::ext_increment_bool, 17, false));
  EXPECT_FALSE(refuses(Reader::Nvcc, diag::ext_increment_bool, 17, true));
  EXPECT_TRUE(refuses(Reader::Gcc, diag::warn_return_missing_expr, 23, false));
  EXPECT_FALSE(refuses(Reader::Gcc, diag::ext_init_list_variable_narrowing, 17, false));
}

TEST(Severities, AreRefusedByEveryReleaseUnlessOneIsNamed) {
  const unsigned id = diag::ext_implicit_function_decl_c99;
  EXPECT_FALSE(refuses(Reader::Gcc, id, 0, false));
  EXPECT_FALSE(refuses(Reader::Gcc, id, 0, false, Version::parse("12")));
  EXPECT_TRUE(refuses(Reader::Gcc, id, 0, false, Version::parse("14.2")));
  EXPECT_TRUE(refuses(Reader::Gcc, id, 0, false, Version::parse("16")));
}

TEST(Severities, KeepClangsDefaultWhereNothingWasProbed) {
  EXPECT_TRUE(refuses(Reader::Nvcc, diag::warn_builtin_unknown, 17, false));
  EXPECT_FALSE(refuses(Reader::Nvcc, diag::warn_unused_variable, 17, false));
  const ArrayRef<unsigned> ids = diagnosticsThatMayBeErrors();
  EXPECT_TRUE(llvm::is_contained(ids, diag::warn_builtin_unknown));
  EXPECT_TRUE(llvm::is_contained(ids, diag::compat_pre_cxx20_implicit_typename));
  EXPECT_FALSE(llvm::is_contained(ids, diag::warn_unused_variable));
}

}  // namespace
}  // namespace cuvet
