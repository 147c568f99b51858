// The copied body has a branch with loads in both arms, and two carried values that change places.
// launch: grid=1, block=64, src=random(600, "i4"), out=zeros(64, "i4"), n=300
// fires: lockstep
// needs: <<<latest_copy(copier, node_operand(node, operand))>>> => node_operand(node, operand)
// needs: <<<copy->body = copy_nodes(copier, &node->body)>>> => nothing
// needs: <<<copy->otherwise = copy_nodes(copier, &node->otherwise)>>> => nothing
// needs: <<<copy->results = copy_nodes(copier, &node->results)>>> => nothing
// needs: <<<latest_copy(copier, node_operand(loop->carried.items[index], 1))>>>
//     => node_operand(loop->carried.items[index], 1)
// needs: <<<loop->carried.items[index]->operands.items[0] = result>>> => nothing
kernel void branch_and_swap(const int *src, int *out, int n)
{
    int a = threadIdx.x, b = 1;
    for (int i = threadIdx.x; i < n; i += 64) {
        int term, old = a;
        if (src[i] > 0)
            term = src[i + 300];
        else
            term = 3 * src[i + 1];
        out[threadIdx.x] += old;
        a = b;
        b = old + term;
    }
    out[threadIdx.x] += 1000 * a + b;
}
