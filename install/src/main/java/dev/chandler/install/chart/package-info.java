/** Writes Helm charts, for both the operator and policy modules. */
@NullMarked
package dev.chandler.install.chart;

import org.jspecify.annotations.NullMarked;
