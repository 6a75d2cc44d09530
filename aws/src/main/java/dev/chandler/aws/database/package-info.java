/** Database: an RDS instance. */
@NullMarked
package dev.chandler.aws.database;

import org.jspecify.annotations.NullMarked;
