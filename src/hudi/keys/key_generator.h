#pragma once

// Which of Java's key generators a table is written with, and the fields that they read.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"
#include "hudi/table_state.h"

namespace lakelet::hudi {

/// A generator and its Avro twin are one kind.
enum class KeyGenerator : uint8_t {
  kSimple,
  kComplex,
  kNonPartitioned,
  kTimestamp,
  kCustom,  ///< Hudi's CustomKeyGenerator, where each partition field is SIMPLE or TIMESTAMP.
  kGlobalDelete,
  kUserClass,  ///< Java code that we cannot run.
};

inline constexpr std::string_view kKeyGeneratorClassKey = "hoodie.table.keygenerator.class";
inline constexpr std::string_view kKeyGeneratorTypeKey = "hoodie.table.keygenerator.type";
inline constexpr std::string_view kLogicalTimestampsKey =
    "hoodie.datasource.write.keygenerator.consistent.logical.timestamp.enabled";
/// Whether the complex generator spells a key of one field `1`, and not `id:1`.
inline constexpr std::string_view kPlainComplexKeysKey = "hoodie.write.complex.keygen.new.encoding";

/// From a Java class or a name of the type enum.
KeyGenerator ParseKeyGenerator(std::string_view name);

/// Of a stock generator: `org.apache.hudi.keygen.SimpleKeyGenerator`, and `SIMPLE`.
std::string KeyGeneratorClass(KeyGenerator generator);
std::string_view KeyGeneratorType(KeyGenerator generator);

/// The class or type that these options name, or an empty string.
std::string NamedKeyGenerator(const Options& options);

/// What Java picks where none is named.
KeyGenerator InferKeyGenerator(size_t key_fields, size_t partition_fields);

/// The table's own, else the session's, else the inferred one.
KeyGenerator KeyGeneratorOf(const TableState& table);

/// Throws Error (kUnsupported), naming the class, if the table's generator is kUserClass.
void RequireStockKeyGenerator(const TableState& table);

/// Whether Java's generators see a TIMESTAMP as a time, and not as a number.
bool HasLogicalTimestamps(const Options& options);

/// A key, ordering or partition field: a column, or with dots in its name a field inside structs.
struct NamedField {
  std::string name;
  /// The column, then each field on the way in.
  arrow::FieldVector path;

  [[nodiscard]] const arrow::Field& field() const { return *path.back(); }

  /// Its values in its own type, null under a null struct. `rows` has its column, by name.
  [[nodiscard]] ArrayPtr In(const arrow::RecordBatch& rows) const;
};

/// Takes `name` in any letter case, and spells the result's as the schema does.
std::optional<NamedField> FindNamedField(const arrow::Schema& schema, std::string_view name);

}  // namespace lakelet::hudi
