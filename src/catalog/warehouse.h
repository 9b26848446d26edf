#pragma once

#include <memory>
#include <string>

#include "catalog/catalog.h"

namespace lakelet {

/// The catalog that is a folder in Spark's layout, which need not exist yet:
///
///   t/, db.db/t/          managed tables of `default` and of `db`, whoever made them
///   .lakelet/t.json       beside them: the format and location of the external table `t`
///   .lakelet/t.external   says that the folder `t` belongs to an external table, even a dropped
///   one
std::unique_ptr<Catalog> OpenWarehouse(std::shared_ptr<Storage> storage, std::string folder);

}  // namespace lakelet
