# shellcheck shell=bash
# Completion for bash. Commands and options come from the program's own help.
_triptych() {
    local word=${COMP_WORDS[COMP_CWORD]} program=${COMP_WORDS[0]/#\~/$HOME} commands words='' command=()
    commands=$("$program" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then command=("${COMP_WORDS[1]}"); fi
    case ${COMP_WORDS[COMP_CWORD - 1]} in
        --device) words='auto gpu cpu opencl cuda gl' ;;
        --sharing) words='interop mapped copy' ;;
        --emit) words='ssa spirv spirv-text opencl cuda' ;;
        --history) words='csv jsonl_trials stream' ;;
        --set) words=$("$program" keys | sed -n 's/^| .\([a-z_.]\+\). |.*/\1=/p' | sort -u) ;;
        *)
            if [[ $word == -* ]]; then
                words=$("$program" "${command[@]}" --help | sed -n 's/^  \(-.,\)\?\(--[a-z-]\+\).*/\2/p')
            elif ((COMP_CWORD == 1)) && [[ -n $word ]]; then
                words=$commands
            fi
            ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    if [[ ${COMPREPLY[0]:-} == *= ]]; then compopt -o nospace; fi
}
complete -o default -F _triptych triptych
