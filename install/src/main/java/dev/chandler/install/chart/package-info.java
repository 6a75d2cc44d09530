/** What the operator's chart and a module's have in common. */
@NullMarked
package dev.chandler.install.chart;

import org.jspecify.annotations.NullMarked;
