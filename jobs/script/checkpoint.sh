# shellcheck shell=bash disable=SC2154
# For a class with checkpoints. The mark says that one is whole.

job_keep_saving() {
    trap 'kill $! 2>/dev/null; exit' TERM
    while sleep "$interval" & wait $!; do
        job_checkpoint &
        wait $! && : >"$mark" && job_note checkpoint
    done
}

job_await_program_saving() {
    job_keep_saving &
    local saver=$!
    job_await_program
    kill "$saver"
    wait "$saver"
}
