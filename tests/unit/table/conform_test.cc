#include "table/conform.h"

#include <arrow/array.h>
#include <arrow/json/from_string.h>
#include <gtest/gtest.h>

#include "base/arrow_status.h"
#include "support/errors.h"
#include "table/java_text.h"

namespace lakelet {
namespace {

using arrow::field;
using testing::FailsWith;

ArrayPtr Column(const TypePtr& type, std::string_view json) {
  return Unwrap(arrow::json::ArrayFromJSONString(type, json));
}

ArrayPtr Convert(const ArrayPtr& column, const TypePtr& to) {
  return Conform(column, *field("c", column->type()), *field("c", to));
}

void ExpectConverts(const TypePtr& from, std::string_view values, const TypePtr& to,
                    std::string_view expected) {
  for (const int skip : {0, 1}) {
    const ArrayPtr result = Convert(Column(from, values)->Slice(skip), to);
    ASSERT_TRUE(result->ValidateFull().ok()) << result->ValidateFull().ToString();
    EXPECT_TRUE(result->Equals(Column(to, expected)->Slice(skip))) << result->ToString();
  }
}

FieldPtr Numbered(const std::string& name, const TypePtr& type, int id) {
  return WithFieldProperty(field(name, type), kFieldIdKey, std::to_string(id));
}

TEST(Conform, PromotesNumbersAsJavaDoes) {
  ExpectConverts(arrow::float32(), "[0.1, null, 1e10]", arrow::float64(), "[0.1, null, 1e10]");
  ExpectConverts(arrow::int64(), "[16777217, 1]", arrow::float32(), "[16777216, 1]");
  ExpectConverts(arrow::int32(), "[-128, 5]", arrow::int8(), "[-128, 5]");
  ExpectConverts(arrow::float64(), "[1.005, -2.5e-30, 99]", arrow::decimal128(4, 2),
                 R"(["1.01", "0.00", "99.00"])");
  ExpectConverts(arrow::decimal128(4, 2), R"(["1.25", null])", arrow::decimal128(9, 3),
                 R"(["1.250", null])");
}

TEST(Conform, SpellsValuesAsJavaDoes) {
  ExpectConverts(arrow::float64(), "[1, 1e7, 0.00012, -0.001, 1234567.5]", arrow::utf8(),
                 R"(["1.0", "1.0E7", "1.2E-4", "-0.001", "1234567.5"])");
  ExpectConverts(arrow::float32(), "[0.1, 0.001]", arrow::utf8(), R"(["0.1", "0.001"])");
  ExpectConverts(arrow::decimal128(12, 9), R"(["0.000000120", "0.000000000", "-1.500000000"])",
                 arrow::utf8(), R"(["1.20E-7", "0E-9", "-1.500000000"])");
  ExpectConverts(arrow::date32(), "[-1, 19783]", arrow::utf8(), R"(["1969-12-31", "2024-03-01"])");
  ExpectConverts(arrow::utf8(), R"(["2024-3-1", null])", arrow::date32(), "[19783, null]");
  const ArrayPtr text =
      Convert(RepeatValue(std::string("a\xE2\x82z\xFF"), arrow::binary(), 1), arrow::utf8());
  EXPECT_EQ(ValueAt(*text, 0), Value("a\uFFFDz\uFFFD"));
}

TEST(Conform, CoarserTimesRoundTowardsThePast) {
  ExpectConverts(arrow::timestamp(arrow::TimeUnit::NANO), "[-1, 1999]",
                 arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"), "[-1, 1]");
}

TEST(Conform, NamesTheColumnOfAValueThatDoesNotFit) {
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "column c.element", [] {
    return Convert(Column(arrow::list(arrow::int32()), "[[300]]"), arrow::list(arrow::int8()));
  }));
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "'99.999'", [] {
    return Convert(Column(arrow::float64(), "[99.999]"), arrow::decimal128(4, 2));
  }));
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "from DOUBLE to INT",
                        [] { return Convert(Column(arrow::float64(), "[1]"), arrow::int32()); }));
}

TEST(Conform, FollowsMembersByIdAndOtherwiseByName) {
  ExpectConverts(
      arrow::struct_({Numbered("a", arrow::int32(), 1), Numbered("b", arrow::int32(), 2)}),
      "[[1, 2], null, [3, 4]]",
      arrow::struct_({Numbered("b", arrow::int32(), 3), Numbered("z", arrow::int64(), 1)}),
      "[[null, 1], null, [null, 3]]");
  ExpectConverts(arrow::map(arrow::utf8(), arrow::struct_({field("A", arrow::int32())})),
                 R"([null, [["k", [1]]]])",
                 arrow::map(arrow::utf8(), arrow::struct_({Numbered("a", arrow::int64(), 7)})),
                 R"([null, [["k", [1]]]])");
}

TEST(Conform, RenamingCopiesNothing) {
  const ArrayPtr column = Column(arrow::list(field("array", arrow::int64())), "[[1, 2]]");
  const ArrayPtr result = Convert(column, arrow::list(field("element", arrow::int64(), false)));
  EXPECT_EQ(result->type()->field(0)->name(), "element");
  EXPECT_EQ(result->data()->child_data[0], column->data()->child_data[0]);
}

TEST(Conform, ReadsLegacyListsEitherWay) {
  const TypePtr wrapped = arrow::list(arrow::struct_({field("element", arrow::int64())}));
  ExpectConverts(wrapped, "[[[1], [null]], [[2]]]", arrow::list(arrow::int64()),
                 "[[1, null], [2]]");
  ExpectConverts(arrow::list(arrow::int64()), "[[1], [2]]", wrapped, "[[[1]], [[2]]]");
}

TEST(Conform, PacksAndUnpacksVectors) {
  const TypePtr vector = arrow::list(arrow::int8());
  const TypePtr packed = arrow::fixed_size_binary(2);
  ExpectConverts(packed, R"(["AB", null, "CD"])", vector, "[[65, 66], null, [67, 68]]");
  ExpectConverts(vector, "[[65, 66], null, [67, 68]]", packed, R"(["AB", null, "CD"])");
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "exactly 2",
                        [&] { return Convert(Column(vector, "[[1]]"), packed); }));
}

TEST(CheckNotNull, LooksInsideValuesButNotUnderNulls) {
  const FieldPtr column = field(
      "c", arrow::list(field("element", arrow::struct_({field("x", arrow::int32(), false)}))));
  CheckNotNull(Column(column->type(), "[null, [null, [1]]]"), *column);
  const ArrayPtr loose =
      Column(arrow::list(arrow::struct_({field("x", arrow::int32())})), "[[null, [null]]]");
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "c.element.x",
                        [&] { CheckNotNull(Convert(loose, column->type()), *column); }));
}

}  // namespace
}  // namespace lakelet
