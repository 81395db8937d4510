# Options of run and sweep, for where they give no others.
overrun: extend
policy: easy
order: arrival
