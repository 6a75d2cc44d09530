package dev.chandler.importers.terraform;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import dev.chandler.core.CommandFailure;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.ImportText;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Target;
import dev.chandler.importers.estate.Translation;
import dev.chandler.importers.estate.Translator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Translates states into objects, and adds what releases their resources. */
public record TerraformImport(List<State> states, Selection selection, Target target) {

  private static final String LEFT_OUT = "--only or --except leaves it out";

  public ImportText run(List<Translator> translators) {
    var all = states.stream().flatMap(it -> it.instances().stream()).toList();
    if (all.isEmpty() && states.stream().allMatch(it -> it.unsettled().isEmpty())) {
      throw new CommandFailure(
          Joiner.on(", ").join(states)
              + " has no resources. Is it the state of the right workspace?");
    }
    selection.check(all);
    Translator leavingOut =
        drafts ->
            all.stream()
                .filter(it -> !selection.includes(it))
                .forEach(it -> drafts.leave(it, LEFT_OUT));
    var translation =
        Translation.of(
            new Estate(all),
            target,
            Stream.concat(Stream.of(leavingOut), translators.stream()).toList());
    checkProviders(translation);
    checkAccounts(translation);
    var taken = translation.taken().stream().map(Instance::place).collect(toSet());
    checkExceptions(translation);
    var sheets = new ArrayList<ImportText.Sheet>();
    var remarks = new ArrayList<>(unknownAccounts(translation));
    for (var state : states) {
      var release = new Release(state, taken);
      var number = states.size() == 1 ? "" : "-" + (sheets.size() / 2 + 1);
      sheets.add(new ImportText.Sheet("removed" + number + ".tf", release.removedBlocks()));
      sheets.add(new ImportText.Sheet("state-rm" + number + ".sh", release.stateCommands()));
      remarks.addAll(release.tasks());
      state.unsettled().forEach(it -> remarks.add(it.remark()));
    }
    return new ImportText(translation, sheets, remarks);
  }

  /** Two tools that wrote one policy or setting would undo each other's work. */
  private void checkExceptions(Translation translation) {
    for (var draft : translation.objects()) {
      for (var part : draft.taken()) {
        if (selection.excludes(part)) {
          throw new CommandFailure(
              "--except: "
                  + part.address()
                  + " is part of "
                  + draft.main().address()
                  + ". Leave out both, or neither");
        }
      }
    }
  }

  /** Only its provider says which AWS account a bucket or a role's policy is in. */
  private static void checkProviders(Translation translation) {
    var ids = new HashMap<List<String>, String>();
    for (var draft : translation.objects()) {
      var main = draft.main();
      var id = main.accountId().orElse(null);
      if (id != null
          && !id.equals(ids.computeIfAbsent(List.of(main.source(), main.provider()), _ -> id))) {
        throw new CommandFailure(
            main.source()
                + " has resources of several AWS accounts, and does not say which provider each has. Import the output of state pull, and not of show -json");
      }
    }
  }

  private static void checkAccounts(Translation translation) {
    var ids = new TreeMap<String, Set<String>>();
    for (var draft : translation.objects()) {
      draft
          .main()
          .accountId()
          .ifPresent(it -> ids.computeIfAbsent(draft.account(), _ -> new TreeSet<>()).add(it));
    }
    ids.forEach(
        (account, found) -> {
          if (found.size() > 1) {
            throw new CommandFailure(
                "the resources are in the AWS accounts "
                    + String.join(" and ", found)
                    + ", and Account "
                    + account
                    + " stands for one. Name the Account of each with --account ID=NAME");
          }
        });
  }

  private List<Remark> unknownAccounts(Translation translation) {
    return translation.objects().stream()
        .map(Draft::account)
        .distinct()
        .filter(it -> target.specOf(it).isEmpty())
        .map(
            it ->
                new Remark(
                    Remark.Kind.TASK,
                    "Account " + it,
                    "if it has a namePrefix or a permissionsBoundary, as one from account bootstrap has, run this again with its manifest in --account-file"))
        .toList();
  }
}
