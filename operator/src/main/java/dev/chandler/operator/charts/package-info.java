/** Finds, in rendered manifests, the ways in which a chart's pods miss what they are wired to. */
@NullMarked
package dev.chandler.operator.charts;

import org.jspecify.annotations.NullMarked;
