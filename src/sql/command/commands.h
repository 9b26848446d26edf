#pragma once

// What each kind of statement does.

#include "sql/command/context.h"

namespace lakelet::sql {

// query.cc
Result Run(const Query& query, Context& context);
Result Run(const Explain& explain, Context& context);
Result Run(const CreateView& create, Context& context);

// databases.cc
Result Run(const Use& use, Context& context);
Result Run(const CreateDatabase& create, Context& context);
Result Run(const DropDatabase& drop, Context& context);
Result Run(const DescribeDatabase& describe, Context& context);
Result Run(const ShowNames& show, Context& context);

// create_table.cc
Result Run(const CreateTable& create, Context& context);

// alter_table.cc
Result Run(const AlterTable& alter, Context& context);
Result Run(const MoveTable& move, Context& context);
Result Run(const DropTable& drop, Context& context);
Result Run(const Refresh& refresh, Context& context);

// describe_table.cc
Result Run(const ShowTable& show, Context& context);
Result Run(const ShowPartitions& show, Context& context);
Result Run(const ShowProperties& show, Context& context);
Result Run(const DescribeQuery& describe, Context& context);

// write.cc
Result Run(const Insert& insert, Context& context);
Result Run(const Update& update, Context& context);
Result Run(const Delete& deletion, Context& context);
Result Run(const Merge& merge, Context& context);
Result Run(const Truncate& truncate, Context& context);
Result Run(const DropPartitions& drop, Context& context);

// settings.cc
Result Run(const Set& set, Context& context);
Result Run(const ShowSettings& show, Context& context);
Result Run(const Reset& reset, Context& context);

// call.cc
Result Run(const Call& call, Context& context);

}  // namespace lakelet::sql
