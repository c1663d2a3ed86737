# Bash completion for lanewise. Subcommands and options come from --help, so they are never stale.
# shellcheck shell=bash

_lanewise() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command=("$1") help subcommands word words=
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current == = ]] && current=

  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ''; do
    help=$("${command[@]}" --help 2>/dev/null)
    subcommands=$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p' <<<"$help")
    [[ $word && $'\n'$subcommands$'\n' == *$'\n'"$word"$'\n'* ]] || break
    command+=("$word")
  done

  if [[ $current == -* ]]; then
    words=$(sed -n 's/^  \(-[^ ]*\).*/\1/p' <<<"$help" | tr , '\n' | grep -e '^--')
  elif [[ $previous == --[a-z]* ]]; then
    # The choices of an option, which the help gives in braces.
    words=$(sed -n "s/^  ${previous//[^a-z-]/} [^ ]*{\([^}]*\)}.*/\1/p" <<<"$help" | tr , ' ')
  else
    words=$subcommands
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

# Where it offers nothing, bash offers files.
complete -o default -F _lanewise lanewise
