/** Keeps one comment on a pull request of GitHub or a merge request of GitLab up to date. */
@NullMarked
package dev.chandler.cli.comment;

import org.jspecify.annotations.NullMarked;
