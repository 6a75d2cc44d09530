/**
 * What every importer shares: existing resources as the AWS provider describes them, and the
 * objects that adopt them.
 */
@NullMarked
package dev.chandler.importers.estate;

import org.jspecify.annotations.NullMarked;
